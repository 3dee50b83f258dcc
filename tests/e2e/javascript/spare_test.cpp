// Under `watch`, a framework's process is started before the save that needs it.
#include <gmock/gmock.h>
#include <csignal>

#include "support/coverage.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

/// True in a process that was started ahead of its run, and in such a process's workers.
constexpr std::string_view k_is_spare = R"([process.pid, process.ppid].some((id) =>
  require("fs").readFileSync(`/proc/${id}/environ`, "utf8").includes("ASSAY_SPARE=")))";

class Spare : public NodeTest {
 protected:
  void use_script(std::string_view script) {
    box.write("package.json", fmt::format(R"({{"scripts":{{"test":"{}"}}}})", script));
    heading = contains(script, "--test") ? "const { it } = require('node:test');" : "";
    save("test/other.test.js", heading + "it('other', () => {});");
    save_test("a", "true");
  }

  void save(const std::string& file, std::string_view text) const {
    box.write("../new", text);
    ASSERT_TRUE(make_folders(box.path("test")) && move_path(box.path("../new"), box.path(file)));
  }

  void save_test(std::string_view name, std::string_view condition) const {
    save(fmt::format("test/{}.test.js", name),
         fmt::format("{}it('{}', () => require('assert')({}));", heading, name, condition));
  }

  void expect_clean_end(Watching& watch) const {
    watch.child.signal(SIGINT);
    EXPECT_EQ(watch.child.wait().errors, "");
    EXPECT_THAT(leftovers(), testing::IsEmpty());
  }

  std::string heading;
};

class SpareOf : public Spare, public testing::WithParamInterface<std::pair<const char*, int>> {};

INSTANTIATE_TEST_SUITE_P(, SpareOf,
                         testing::Values(std::pair("mocha", 0), std::pair("jest", 0),
                                         std::pair("vitest run --globals", 0),
                                         std::pair("vitest run --globals", 24),
                                         std::pair("node --test", 0), std::pair("node --test", 24)),
                         [](const auto& each) {
                           return fmt::format("{}_{}", split(each.param.first, ' ').front(),
                                              each.param.second);
                         });

TEST_P(SpareOf, EachSaveIsJudgedByTheCodeOnDisk) {
  if (GetParam().second == 24 && !use_node_24()) {
    GTEST_SKIP() << "needs that version of Node: see ./dev env";
  }
  use_script(GetParam().first);
  save("value.js", "module.exports = 1;");
  Watching watch(command({"watch", "--json"}));
  EXPECT_EQ(watch.turn().totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  const Verdicts passed{{"test/a.test.js > a", "passed"}};
  save_test("a", fmt::format("require('../value.js') === 1 && {}", k_is_spare));
  EXPECT_EQ(watch.turn().verdicts(), passed);
  // From here on, the worker is a spare one too.
  save("value.js", "module.exports = 2;");
  EXPECT_EQ(watch.turn().verdicts(), (Verdicts{{"test/a.test.js > a", "failed"}}));
  save_test("a",
            fmt::format("require('../value.js') && !process.env.ASSAY_SPARE && {}", k_is_spare));
  EXPECT_EQ(watch.turn().verdicts(), passed);
  save_test("b", "true");
  EXPECT_EQ(watch.turn().verdicts().at("test/b.test.js > b"), "passed");
  save_test("b", "process.kill(process.pid, 'SIGKILL')");
  EXPECT_EQ(watch.turn().verdicts().at("test/b.test.js > b"), "errored:crash");
  expect_clean_end(watch);
}

TEST_F(Spare, TheShellsPatternTakesInANewFile) {
  use_script("mocha test/*.test.js");
  Watching watch(command({"watch", "--json"}));
  watch.turn();
  save_test("a", k_is_spare);
  EXPECT_TRUE(watch.turn().has_only_passes());
  save_test("b", "false");
  EXPECT_EQ(watch.turn().verdicts().at("test/b.test.js > b"), "failed");
  expect_clean_end(watch);
}

TEST_F(Spare, TheFrameworksConfigurationIsReadAfterTheSave) {
  use_script("mocha");
  save(".mocharc.json", "{}");
  save("setup.js", "globalThis.isSetUp = true;");
  save_test("a", "globalThis.isSetUp");
  Watching watch(command({"watch", "--json"}));
  EXPECT_EQ(watch.turn().verdicts().at("test/a.test.js > a"), "failed");
  save(".mocharc.json", R"({"require":"./setup.js"})");
  EXPECT_TRUE(watch.turn().has_only_passes());
  expect_clean_end(watch);
}

TEST_F(Spare, AnEditToAPackageThatItHasLoadedCostsTheSpare) {
  use_script("mocha");
  box.remove("node_modules");
  box.write("node_modules/.bin/.keep", "");
  box.copy("node_modules/mocha", "node_modules/mocha");
  ASSERT_TRUE(make_symbolic_link("../mocha/bin/mocha.js", box.path("node_modules/.bin/mocha")));
  environment["NODE_PATH"] = source_path("node_modules");
  Watching watch(command({"watch", "--json"}));
  watch.turn();
  for (const int version : {1, 2, 3}) {
    const std::string file = "node_modules/mocha/lib/mocha.js";
    box.write(file, fmt::format("{}\nglobalThis.version = {};", box.read(file), version));
    save_test("a", fmt::format("version === {}", version));
    EXPECT_TRUE(watch.turn().has_only_passes()) << version;
  }
}

TEST_F(Spare, NoneIsStartedWhereTheProjectsCodeWouldLoadFirst) {
  use_script("NODE_OPTIONS='-r ./setup.js' mocha");
  save("setup.js", "");
  Watching watch(command({"watch", "--json"}));
  watch.turn();
  save_test("a", fmt::format("!{}", k_is_spare));
  EXPECT_TRUE(watch.turn().has_only_passes());
}

TEST_F(Spare, NodeStartsOnlyForTheFilesThatANarrowedRunWants) {
  use_script("node --require ./note.cjs --test");
  save("note.cjs", "require('fs').appendFileSync('../started', `${process.argv[1]}\\n`);");
  EXPECT_TRUE(run().has_only_passes());
  EXPECT_THAT(top.read("started"), HasSubstr("other.test.js"));
  top.remove("started");
  EXPECT_EQ(run({"test/a.test.js"}).totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_THAT(top.read("started"), testing::Not(HasSubstr("other.test.js")));
}

}  // namespace
}  // namespace assay::test
