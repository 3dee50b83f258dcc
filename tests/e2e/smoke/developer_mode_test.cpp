#include <gmock/gmock.h>

#include <csignal>

#include "support/smoking.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Dev : public SmokeTest {
 protected:
  void build(int number, std::string_view rest = "") const {
    write_hover(
        "", fmt::format(
                R"(console.log("up {0}"); exports.deactivate = () => console.log("down {0}"); {1})",
                number, rest));
  }
};

TEST_F(Dev, EachBuildIsLoadedAndSmokedAndABrokenOneIsReported) {
  build(1);
  Child dev(command({"dev", "--log", cache.path("log")}));
  dev.await_output("4 passed");
  box.write("src/main.ts", "no build");
  build(2, "setTimeout(() => console.log('tick'), 1);");
  EXPECT_THAT(dev.await_output("[ext.me.hello] tick"),
              HasSubstr("[ext.me.hello] down 1\n[ext.me.hello] up 2\n"));
  box.write("dist/main.js", "exports.activate = (;");
  dev.await_output("SyntaxError");
  box.remove("dist");
  dev.await_output("which the package lacks");
  write_hover("throw new Error('smoked')", "console.log('up 3')");
  dev.await_output("Error: smoked");

  box.write("other/next.js", "exports.activate = () => console.log('moved');");
  box.edit("extension.json", "dist/main.js", "other/next.js");
  dev.await_output("moved");
  box.edit("other/next.js", "moved", "again");
  dev.await_output("again");
  dev.write("quit\n");
  EXPECT_EQ(dev.wait().code, 0);
  EXPECT_EQ(replace_all(cache.read("log"), "[ext.me.hello] ", ""),
            "up 1\ndown 1\nup 2\ntick\ndown 2\nup 3\nmoved\nagain\n");
}

TEST_F(Dev, ARefusedPackageLoadsOnceItsPanelIsMended) {
  box.copy("examples/bible-extension", "log");
  const std::string page = box.read("log/ui/index.html");
  box.write("log/ui/index.html", page + "<script>alert(1)</script>");
  Child dev(command({"dev", "log"}));
  dev.await_output("ui/index.html");
  box.write("log/ui/index.html", page);
  dev.await_output(" passed");
}

TEST_F(Dev, ANewPermissionWaitsForApproval) {
  build(1);
  Child dev(command({"dev"}));
  dev.await_output("4 passed");
  write_manifest(R"("ui:verse-hover", "notes:read")");
  dev.await_output("Not granted until you approve: notes:read");
  build(2, "await api.notes.list(); console.log('read');");
  EXPECT_THAT(dev.await_output("permission-violation"), Not(HasSubstr("] read")));
  dev.write("approve\n");
  dev.await_output("] read");
  dev.signal(SIGINT);
  const Finished finished = dev.wait();
  EXPECT_EQ(finished.code, 130);
  EXPECT_THAT(finished.output, HasSubstr("down 2"));
}

TEST_F(Dev, TheAuthorFiresEventsAndCallsCommandsAndNoFileChanges) {
  write_manifest(R"("ui:verse-hover", "storage")");
  build(1,
        R"(await api.bible.onDidChangeActiveVerse.subscribe((v) => console.log("at", v?.verseId));
    await api.commands.register({id: "count", title: "Count", handlerEndpoint: "count"});
    await api.runtime.expose("count", async (step) => {
      if (step === "hang") for (;;);
      const total = (await api.storage.get("total") ?? 0) + step;
      await api.storage.set("total", total).catch(() => {});
      return total;
    });)");
  const Strings listing{"find", ".", "-printf", "%p %T@ %s\n"};
  const std::string before = other(listing).output;
  Child dev(command({"dev", "--timeout=300"}));
  dev.write(
      "fire onDidChangeActiveVerse {\"verseId\": 19023001}\r\ncall count 20\nreload\n"
      "call ext.me.hello.count 22\ncall none\ncall count {\ncall count \"hang\"\ncall count "
      "1\nquit\n");
  EXPECT_THAT(dev.wait().output,
              AllOf(HasSubstr("[ext.me.hello] at 19023001"), HasSubstr("result: 42"),
                    HasSubstr("there is no such hook"), HasSubstr("the value is not JSON"),
                    HasSubstr("did not end within 300 ms"), HasSubstr("is not active")));
  EXPECT_EQ(other(listing).output, before);
  EXPECT_THAT(read_file(expand_pattern(cache.path("assay/logs"), "*.log").at(0)).value(),
              HasSubstr("at 19023001"));
}

TEST_F(Dev, ATerminalHasKeys) {
  build(1, R"(await api.commands.register({id: "say", title: "Say", handlerEndpoint: "say"});
    await api.runtime.expose("say", () => "said");)");
  Child dev(command({"dev"}), Child::Output::terminal);
  dev.await_output("up 1");
  dev.write("r");
  dev.await_output("down 1");
  dev.write("csax\x7fy\n");
  dev.await_output("result: \"said\"");
  dev.write("q");
  EXPECT_EQ(dev.wait().code, 0);
}

}  // namespace
}  // namespace assay::test
