// The steps of a test script, in whole runs and in narrowed ones.
#include <gmock/gmock.h>

#include "base/text/unicode.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class TestScript : public NodeTest {
 protected:
  TestScript() { box.write("test/a.js", "it('a', () => {});"); }

  void use_scripts(std::string_view scripts, std::string_view file = "package.json") const {
    box.write(file, fmt::format(R"({{"scripts":{{{}}}}})", scripts));
  }

  /// The words that steps have noted since the last call.
  [[nodiscard]] std::string notes() const {
    const std::string text = top.exists("notes") ? top.read("notes") : "";
    top.remove("notes");
    return replace_all(text, "\n", " ");
  }

  const Verdicts only_a{{"test/a.js > a", "passed"}};
};

TEST_F(TestScript, AStepIsOneNodeWithItsExitCodeAndOutput) {
  use_scripts(R"("test":"mocha && sh check.sh")");
  box.write("check.sh", "echo too large; exit 3");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"test/a.js > a", "passed"}, {"sh check.sh", "failed"}}));
  EXPECT_THAT(answer["sh check.sh"]["message"].text(), HasSubstr("code 3"));
  EXPECT_EQ(answer["sh check.sh"]["output"].text(), "too large\n");
  EXPECT_EQ(run({"test/a.js"}).verdicts(), only_a);
  box.write("check.sh", "true");
  EXPECT_EQ(run({"--failed"}).verdicts(), (Verdicts{{"sh check.sh", "passed"}}));
  use_scripts(R"("test":"mocha")");
  run();
  EXPECT_FALSE(list().verdicts().contains("sh check.sh"));
}

TEST_F(TestScript, ANarrowedRunLeavesOutTheChecksEvenAtFirst) {
  use_scripts(
      R"("pretest":"npm run lint","lint":"sh note.sh lint","test":"mocha && sh note.sh after",
                 "posttest":"sh note.sh post")");
  box.write("note.sh", "echo $1 >> ../notes");
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_EQ(run({"test/a.js:1"}).verdicts(), only_a);
    EXPECT_EQ(notes(), "");
  }
  EXPECT_EQ(run().totals(), "4 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(notes(), "lint after post ");
  box.write("test/a.js", "it('a', () => {});\n");
  EXPECT_EQ(run({"--affected"}).code, 0);
  EXPECT_THAT(notes(), Not(HasSubstr("lint")));
}

TEST_F(TestScript, TestsThatAFailedCheckKeepsFromRunningStillGetVerdicts) {
  use_scripts(R"("test":"npm run lint && mocha","lint":"sh -c 'exit 1'")");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"test/a.js > a", "passed"}, {"sh -c 'exit 1'", "failed"}}));
  EXPECT_EQ(answer.code, 1);
}

TEST_F(TestScript, AFailedPreparationRunsNoTest) {
  use_scripts(R"("test":"sh prepare.sh && mocha")");
  box.write("prepare.sh", "true");
  EXPECT_EQ(run().verdicts(), only_a);
  box.write("prepare.sh", "echo no database; exit 1");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"test/a.js > a", "errored:not-run"}, {"sh prepare.sh", "failed"}}));
  const Answer narrowed = run({"test/a.js"});
  EXPECT_EQ(narrowed.verdicts(), (Verdicts{{"test/a.js > a", "errored:build"}}));
  EXPECT_THAT(narrowed.output, HasSubstr("no database"));
}

TEST_F(TestScript, AServiceThatAStepStartsIsThereForANarrowedRunToo) {
  use_scripts(R"("pretest":"sh serve.sh","test":"mocha")");
  box.write("serve.sh", "tail -f /dev/null >/dev/null 2>&1 &\necho $! >../service");
  box.write(
      "test/a.js",
      "it('a', () => { process.kill(Number(require('fs').readFileSync('../service')), 0); });");
  EXPECT_EQ(run().verdicts(), only_a);
  EXPECT_EQ(run({"test/a.js"}).verdicts(), only_a);
}

TEST_F(TestScript, ANarrowedRunTakesDownWhatItHasSetUp) {
  use_scripts(
      R"("pretest":"mv own.json kept.json","test":"mocha","posttest":"mv kept.json own.json")");
  box.write("own.json", "{}");
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_EQ(run({"test/a.js"}).verdicts(), only_a);
    EXPECT_TRUE(box.exists("own.json"));
  }
}

TEST_F(TestScript, AReplayDoesWhatTheScriptWouldDoToday) {
  box.write("test/a.js", "it('a', () => require('../made/lib.js'));");
  for (
      const char* scripts :
      {R"("build":"cd src; mkdir -p ../made; cp lib.js ../made","test":"npm run build && mocha")",
       R"sh("test":"export D=$(mktemp -d) && cp src/lib.js $D && cp $D/lib.js made && mocha")sh"}) {
    use_scripts(scripts);
    box.write("src/lib.js", "");
    EXPECT_EQ(run().code, 0) << scripts;
    EXPECT_EQ(run({"test/a.js"}).verdicts(), only_a) << scripts;
    box.write("src/lib.js", "throw new Error();");
    EXPECT_EQ(run({"test/a.js"}).verdicts(), (Verdicts{{"test/a.js > a", "failed"}})) << scripts;
  }
  use_scripts(R"("test":"npm run unit -- more/*.js","unit":"mocha")");
  box.write("more/b.js", "it('b', () => {});");
  run();
  box.write("more/c.js", "it('c', () => {});");
  EXPECT_EQ(run({"more/c.js"}).verdicts(), (Verdicts{{"more/c.js > c", "passed"}}));
}

TEST_F(TestScript, AShardFailsWithAStepThatHoldsItsTests) {
  use_scripts(R"("test":"mocha; sh -c 'exit 1'")");
  EXPECT_EQ(run({"--shard", "1/1"}).code, 1);
  EXPECT_EQ(run({"test/a.js"}).verdicts(), only_a);
}

TEST_F(TestScript, TheShellKeepsItsMeaning) {
  use_scripts(R"("test":"sh -c 'exit 1' || mocha | grep '1 passing'")");
  EXPECT_EQ(run().verdicts(), only_a);
  use_scripts(R"("test":"set -e; false; mocha")");
  EXPECT_EQ(run().code, 1);
  use_scripts(R"("test":"mocha && (")");
  EXPECT_EQ(run().code, 1);
}

TEST_F(TestScript, ARunnerThatAssayCannotLookIntoIsAffectedByAnyChange) {
  use_scripts(R"("test":"node test/a.js")");
  box.write("test/a.js", "process.exitCode = require('../lib');");
  box.write("lib.js", "module.exports = 0;");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"node test/a.js", "passed"}}));
  EXPECT_THAT(run({"--affected"}).verdicts(), testing::IsEmpty());
  box.write("lib.js", "module.exports = 1;");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"node test/a.js", "failed"}}));
}

TEST_F(TestScript, AWrappersThresholdFailsOnlyAWholeRun) {
  use_scripts(R"("test":"c8 --100 mocha test/a.js && mocha test/b.js")");
  box.write("lib.js", "exports.unused = () => {\n  return 1;\n};");
  box.write("test/a.js", "require('../lib');\nit('a', () => {});");
  box.write("test/b.js", "it('b', () => {});");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"test/a.js > a", "passed"},
                                        {"test/b.js > b", "passed"},
                                        {"c8 --100 mocha test/a.js", "failed"}}));
  EXPECT_EQ(run({"test/b.js"}).verdicts(), (Verdicts{{"test/b.js > b", "passed"}}));
  EXPECT_EQ(run({"--coverage"}).code, 0);
}

TEST_F(TestScript, AFileThatRunsTwiceHasAVerdictForEach) {
  use_scripts(R"("test":"npm run unit && MODE=strict npm run unit","unit":"mocha")");
  box.write("test/a.js", "it('a', () => { if (process.env.MODE) throw new Error(); });");
  EXPECT_EQ(run({"test/a.js"}).verdicts(),
            (Verdicts{{"test/a.js > a", "passed"}, {"test/a.js (run 2) > a", "failed"}}));
}

TEST_F(TestScript, AFrameworkThatATestStartsIsNotFollowed) {
  use_scripts(R"("test":"mocha")");
  box.write("sample/bad.js", "it('bad', () => { throw new Error(); });");
  box.write("test/a.js", R"(it('a', function () {
    this.timeout(0);
    const { status } = require('node:child_process').spawnSync('mocha', ['sample']);
    require('node:assert').deepEqual([status, process.env.NODE_OPTIONS], [1, undefined]); });)");
  EXPECT_EQ(run().verdicts(), only_a);
}

TEST_F(TestScript, AnExitHandlerCanFailTheRun) {
  use_scripts(R"("test":"mocha")");
  box.write("test/a.js", "process.on('exit', () => process.exit(4));\nit('a', () => {});");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"test/a.js > a", "passed"}, {"mocha", "failed"}}));
  EXPECT_EQ(run({"test/a.js:2"}).code, 1);
}

TEST_F(TestScript, AReplayNeedsNoPackageManagerAndStoresNoSecret) {
  use_scripts(R"("test":"npm run unit","unit":"dotenv -e test.env -- mocha test/*.js")");
  box.write("test.env", "TOKEN=hunter2");
  box.write("bin/npm", fmt::format("#!/bin/sh\necho npm >> ../notes\nexec {} \"$@\"",
                                   shell_line({find_program("npm", environment).value_or("")})));
  ASSERT_EQ(other({"chmod", "+x", "bin/npm"}).code, 0);
  environment["PATH"] = box.path("bin") + ":" + environment["PATH"];
  run();
  EXPECT_EQ(notes(), "npm npm ");
  box.write("test/b.js", "it('b', () => console.log(process.env.npm_lifecycle_event));");
  EXPECT_EQ(run({"test/b.js"})["test/b.js > b"]["output"].text(), "unit\n");
  EXPECT_EQ(notes(), "");
  EXPECT_EQ(other({"grep", "-r", "hunter2", ".assay", cache.path()}).code, 1);
  use_scripts(R"("test":"mocha test/a.js")");
  EXPECT_NE(run({"test/b.js"}).code, 0);
}

TEST_F(TestScript, ALabelNamesAScript) {
  use_scripts(R"("test":"npm run test:a && npm run test:b","test:a":"mocha test/a.js",
                 "test:b":"mocha test/b.js","test:c":"mocha test/c.js")");
  box.write("test/b.js", "it('b', () => {});");
  box.write("test/c.js", "it('c', () => {});");
  EXPECT_EQ(run({"--label", "test:b"}).verdicts(), (Verdicts{{"test/b.js > b", "passed"}}));
  EXPECT_EQ(run({"--label", "test:c"}).verdicts(), (Verdicts{{"test/c.js > c", "passed"}}));
  EXPECT_EQ(run({"--label", "test:d"}).code, 2);
}

TEST_F(TestScript, AWorkspaceThatTheRootLeavesOutIsNamedAndRunsWhenSelected) {
  box.write("package.json", R"({"workspaces":["inner"],"scripts":{"test":"mocha"}})");
  use_scripts(R"("test":"mocha")", "inner/package.json");
  box.write("inner/test/b.js", "it('b', () => {});");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), only_a);
  EXPECT_THAT(answer.errors, HasSubstr("does not run the tests of inner"));
  EXPECT_EQ(run({"inner"}).verdicts(), (Verdicts{{"inner/test/b.js > b", "passed"}}));
}

TEST_F(TestScript, APackageOutsideTheWorkspacesIsAProjectOnceItIsInstalled) {
  use_scripts(R"("test":"mocha")");
  use_scripts(R"("test":"sh -c 'exit 1'")", "example/package.json");
  box.write("example/index.js", "");
  EXPECT_EQ(run().verdicts(), only_a);
  box.write("example/node_modules/helper/package.json", "{}");
  EXPECT_EQ(run().totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
}

TEST_F(TestScript, AWrapperThatRunsMochaInItsOwnProcessIsFollowed) {
  use_scripts(R"("test":"node --throw-deprecation wrap.js node_modules/mocha/bin/_mocha")");
  box.write("wrap.js", R"(process.argv.splice(1, 2, require("path").resolve(process.argv[2]));
    require("module").runMain();)");
  EXPECT_EQ(run().verdicts(), only_a);
}

TEST_F(TestScript, AMissingPackageManagerOrInstallNamesTheRemedy) {
  box.write("package.json", R"({"packageManager":"pnpm@10.0.0","scripts":{"test":"mocha"}})");
  if (!find_program("pnpm", environment)) {
    EXPECT_THAT(run().errors, AllOf(HasSubstr("package.json"), HasSubstr("install -g pnpm")));
  }
  box.write("package.json", R"({"scripts":{"test":"ava"},"devDependencies":{"ava":"*"}})");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("npm install"));
}

TEST_F(TestScript, SourcesInAFolderNamedAsOutputAreListed) {
  use_scripts(R"("test":"mocha")");
  for (const char* folder : {"coverage", "build", "src/coverage", "src/build", "dist"}) {
    box.write(fmt::format("{}/b.test.js", folder), "it('b', () => {});");
  }
  EXPECT_EQ(list().lines("node").size(), 1 + 5 * 2);
  box.write(".gitignore", "/build/\r\n");
  EXPECT_EQ(list().lines("node").size(), 1 + 4 * 2);
}

}  // namespace
}  // namespace assay::test
