// Everything here runs in a real Extension Host, which takes seconds to start. So each test checks
// as much as one start allows.

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <csignal>
#include <fstream>
#include <span>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string file = "test/a.test.js > ";

class Host : public HostTest {
 protected:
  Host() { box.copy("tests/fixtures/extension"); }

  void write_tests(std::string_view tests) const {
    box.write("test/a.test.js", fmt::format(R"(const assert = require("assert"), fs = require("fs");
      const vscode = require("vscode"), probe = vscode.extensions.getExtension("fixture.probe");
      {})",
                                            tests));
  }
};

using Example = HostTest;

TEST_F(Example, SLOW_ItsMochaAndVitestSuitesPassInTheRealHost) {
  box.copy("examples/vscode-extension");
  box.remove("out");
  const Answer answer = run();
  EXPECT_TRUE(answer.has_only_passes()) << answer.output;
  EXPECT_EQ(answer.errors, "");
  const auto hosts = answer.lines("host");
  ASSERT_EQ(hosts.size(), 2);
  EXPECT_EQ(hosts[0]["backEnd"].text(), "server");
  EXPECT_EQ(hosts[1]["asked"].text(), "");
  EXPECT_EQ(assay({"doctor"}).code, 0);
  EXPECT_THAT(leftovers(), IsEmpty());
}

TEST_F(Host, TheLenderEndsCleanlyWhenItsClientHasGone) {
  environment["ASSAY_HOST_PROTOCOL"] = "1";
  EXPECT_EQ(other({"sh", "-c", R"(: | "$0" host 3<&0)", binary_path("assay")}).code, 0);
}

TEST_F(Host, SLOW_AnUnsavedEditNeverReachesTheDisk) {
  box.write("data/notes.txt", "as it was");
  box.write(".vscode-test.json",
            R"({"files": "test/*.js", "workspaceFolder": "data", "mocha": {"timeout": 60000}})");
  // The second file does save itself, later than the first would have.
  write_tests(R"(test("edits", async () => {
    const edit = async (name) => {
      const uri = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
      const editor = await vscode.window.showTextDocument(uri, { preview: false });
      await editor.edit((edits) => edits.insert(new vscode.Position(0, 0), "not "));
      return editor.document;
    };
    const notes = await edit("notes.txt");
    const saved = new Promise((resolve) => vscode.workspace.onDidSaveTextDocument(resolve));
    assert.equal(await edit("clock.md"), await saved);
    assert.ok(notes.isDirty);
  });)");
  box.write("data/clock.md", "");
  box.write("data/.vscode/settings.json",
            R"({"[markdown]": {"files.autoSave": "afterDelay", "files.autoSaveDelay": 1500}})");
  EXPECT_EQ(run().verdicts(), (Verdicts{{file + "edits", "passed"}}));
  EXPECT_EQ(box.read("data/notes.txt"), "as it was");
}

TEST_F(Host, AHostThatDiesOrHangsCostsOneTest) {
  write_tests(R"(test("speaks", () => { console.log("a", 1); process.stdout.write("b\n"); });
    test("dies", () => process.kill(process.pid, "SIGKILL"));
    test("loops", function () { this.timeout(50); for (;;); });
    test("goes on", () => assert.equal(probe.exports.edition, "first"));)");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{file + "speaks", "passed"},
                                         {file + "dies", "errored:crash"},
                                         {file + "loops", "errored:timeout"},
                                         {file + "goes on", "passed"}}));
  EXPECT_EQ(answer[file + "speaks"]["output"].text(), "a 1\nb\n");
  EXPECT_THAT(answer[file + "dies"]["output"].text(),
              AllOf(HasSubstr("For a bug report"), HasSubstr("tkn=(token)")));
}

TEST_F(Host, SLOW_AnEsModuleExtensionRunsInAFolderAndInAnEmptyWindow) {
  box.edit("package.json", R"("main")", R"("type": "module", "main")");
  box.write("extension.js", "import 'vscode'; export const activate = () => 'from a module';");
  box.write("test/a.test.js", R"(import * as vscode from "vscode";
    test("a", async () => console.log(await vscode.extensions.getExtension("fixture.probe").activate(),
                                      vscode.workspace.workspaceFolders?.length));)");
  const Answer answer = run({"--window", "both"});
  EXPECT_EQ(answer["vscode-test (folder) > " + file + "a"]["output"].text(), "from a module 1\n");
  EXPECT_EQ(answer["vscode-test (empty window) > " + file + "a"]["output"].text(),
            "from a module undefined\n");
}

TEST_F(Host, SLOW_APackageIsTestedInPlaceOfTheSourcesWithWhatItDependsOn) {
  const auto pack = [&](const std::string& name, std::string_view manifest, std::string_view code) {
    box.write(".stage/extension/package.json", manifest);
    box.write(".stage/extension/extension.js", code);
    ASSERT_EQ(other({"cmake", "-E", "chdir", ".stage", "cmake", "-E", "tar", "cf", "../" + name,
                     "--format=zip", "extension"})
                  .code,
              0);
  };
  const std::string manifest = box.read("package.json");
  pack("probe.vsix", manifest, "exports.activate = () => 'packaged';");
  pack("other.vsix", replace_all(manifest, "probe", "other"), "exports.activate = () => 'other';");
  write_tests(R"(test("a", async () => console.log(await probe.activate(),
    await vscode.extensions.getExtension("fixture.other").activate()));)");
  const Answer answer = run({"--vsix", "probe.vsix", "--install-extensions", "other.vsix"});
  EXPECT_EQ(answer[file + "a"]["output"].text(), "packaged other\n");
}

TEST_F(Host, NothingIsLeftEvenAfterSigkillAndALongTmpdirDoesNoHarm) {
  environment["TMPDIR"] = box.path(std::string(120, 'x'));
  box.write(std::string(120, 'x') + "/keep", "");
  write_tests(R"(test("waits", () => {
    const all = fs.readdirSync("/proc").filter(Number).filter((pid) => {
      try {
        return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(process.env.ASSAY_SESSION_FOLDER);
      } catch {}
    });
    fs.writeFileSync("new", [process.env.ASSAY_SESSION_FOLDER, ...all].join("\n"));
    fs.renameSync("new", "started");
    return new Promise(() => {});
  });)");
  Child child(command({"run"}));
  await_file(box.path("started"));
  child.signal(SIGKILL);
  child.wait();
  const std::string started = box.read("started");
  const auto lines = split_lines(started);
  EXPECT_GT(lines.size(), 5);
  for (const std::string_view pid : std::span(lines).subspan(1)) {
    EXPECT_TRUE(await_end(parse_int(pid).value_or(0))) << pid;
  }
  EXPECT_FALSE(status_of(std::string(lines.front())));
}

TEST_F(Host, SLOW_ABreakpointInTheExtensionsActivationIsHit) {
  box.write("extension.js", "exports.activate = () => {\n  return 1;\n};");
  write_tests(
      R"(test("a", function (done) { this.timeout(1); assert.equal(this.timeout(), 0); done(); });)");
  Child child(command({"debug", "--json", "--wait", "--port", "0"}));
  EXPECT_EQ(stop_at(child, "/extension.js", 2), "stopped at 2\n");
  EXPECT_EQ(Answer{child.wait()}.verdicts(), (Verdicts{{file + "a", "passed"}}));
}

TEST_F(Host, SLOW_SeveralFoldersAndPreparedSettingsReachAServer) {
  box.write("one/a", "");
  box.write("two/a", "");
  box.write("profile/User/settings.json", "// {\n{ \"editor.tabSize\": 7 }");
  box.write(".vscode-test.json",
            R"({"files": "test/*.js", "launchArgs": ["one", "two", "--user-data-dir=profile"]})");
  box.write("test/a.test.js", R"(const { workspace } = require("vscode");
    const settings = workspace.getConfiguration();
    test("a", () => console.log(`${workspace.workspaceFolders.map((each) => each.name)}`,
                                settings.get("editor.tabSize"), settings.get("files.autoSave")));)");
  EXPECT_EQ(run()["test/a.test.js > a"]["output"].text(), "one,two 7 off\n");
}

TEST_F(Host, AWarmHostRerunsEditedTestsAndNeverOldExtensionCode) {
  box.write("assay.toml", "[js]\nreuse_host = true");
  write_tests(
      R"(test("a", () => console.log("one", probe.exports.edition, ++probe.exports.calls));)");
  ASSERT_EQ(mkfifo(box.path(".requests").c_str(), 0600), 0);
  Child owner({{binary_path("tests/warm_owner"), ".requests"}, box.path(), environment});
  std::ofstream requests(box.path(".requests"));
  int count = 0;
  const auto ask = [&](std::string_view line) {
    requests << line << '\n' << std::flush;
    owner.await_output(fmt::format(R"("count":{}}})", ++count));
  };
  ask("a");
  box.edit("test/a.test.js", "one", "two");
  ask("a");
  ask("");
  box.edit_covertly("extension.js", "first", "later");
  ask("a");
  requests.close();
  Strings outputs;
  for (const Json& result : Answer{owner.wait()}.lines("result")) {
    outputs.push_back(result["output"].text());
  }
  EXPECT_EQ(outputs, (Strings{"one first 1\n", "two first 2\n", "two later 1\n"}));
  EXPECT_THAT(leftovers(), IsEmpty());
}

class VitestInHost : public Host, public testing::WithParamInterface<const char*> {
 protected:
  VitestInHost() {
    box.remove(".vscode-test.json");
    use_package("vitest", GetParam());
    box.write("vitest.config.mjs", R"(import { vscodeExtensionHost } from "@assay/vitest-vscode";
      export default { plugins: [vscodeExtensionHost({})], test: { globals: true, testTimeout: 60000 } };)");
  }

  void SetUp() override {
    Host::SetUp();
    if (!IsSkipped() && GetParam() == std::string_view("vitest5")) {
      ASSERT_TRUE(use_node_22());
    }
  }

  [[nodiscard]] Command vitest(const std::string& mode) const {
    return {
        {"node", "node_modules/vitest/vitest.mjs", mode, "--no-color"}, box.path(), environment};
  }
};
INSTANTIATE_TEST_SUITE_P(, VitestInHost, testing::Values("vitest", "vitest5"),
                         [](const auto& info) { return info.param; });

TEST_P(VitestInHost, SLOW_MocksSnapshotsAndFakeTimersWorkAndADeadHostCostsOneTest) {
  box.write("test/size.ts", "export const size: number = 1;");
  box.write("test/a.test.ts", R"(import { commands } from "vscode";
    import { size } from "./size";
    vi.mock("./size", () => ({ size: 2 }));
    it("is mocked", () => expect(size).toMatchSnapshot());
    it("calls the window under fake timers", async () => {
      vi.useFakeTimers();
      expect(await commands.getCommands()).toContain("undo");
      expect(vi.getTimerCount()).toBe(0);
      vi.useRealTimers();
    });)");
  box.write("test/b.test.ts", R"(import * as vscode from "vscode";
    import { size } from "./size";
    it("dies", () => void process.kill(process.pid, "SIGKILL"));
    it("is not mocked", () => console.log(size, vscode.env.appHost.length > 0));)");
  environment["NO_COLOR"] = "1";
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"test/a.test.ts > is mocked", "passed"},
                      {"test/a.test.ts > calls the window under fake timers", "passed"},
                      {"test/b.test.ts > dies", "errored:crash"},
                      {"test/b.test.ts > is not mocked", "passed"}}))
      << answer.output;
  EXPECT_EQ(answer["test/b.test.ts > is not mocked"]["output"].text(), "1 true\n");
  EXPECT_THAT(box.read("test/__snapshots__/a.test.ts.snap"), HasSubstr("= `2`"));
  EXPECT_THAT(leftovers(), IsEmpty());
}

TEST_P(VitestInHost, AFailureHasItsLine) {
  box.write("test/a.test.ts", R"(interface Gone {
      fromTheOutput: true;
    }

    it("fails", () => {
      throw new Error("here");
    });)");
  EXPECT_EQ(place(run()["test/a.test.ts > fails"]), box.place_of("test/a.test.ts", "here"));
}

TEST_P(VitestInHost, SLOW_TheWatcherKeepsItsHostUntilTheExtensionChanges) {
  box.write("test/a.test.ts", R"(import { extensions } from "vscode";
    const probe = extensions.getExtension("fixture.probe").exports;
    it("a", () => console.log(`one ${probe.edition} ${++probe.calls} pid=${process.pid};`));)");
  box.edit("vitest.config.mjs", "Host({})", "Host({ reuseHost: true })");
  Child watcher(vitest("watch"));
  watcher.await_output("one first 1");
  watcher.await_output("Waiting for file changes");
  box.edit("test/a.test.ts", "one", "two");
  watcher.await_output("two first 2");
  box.edit("extension.js", "first", "later");
  const std::string output = watcher.await_output("two later 1 pid=");
  watcher.signal(SIGKILL);
  watcher.wait();
  EXPECT_TRUE(await_end(std::stoi(output.substr(output.rfind("pid=") + 4))));
}

}  // namespace
}  // namespace assay::test
