// Scripts, imports and filters through which a run could pass without testing the code on disk.
#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class JavaScriptProjects : public NodeTest {
 protected:
  void write_manifest(std::string_view scripts, std::string_view file = "package.json") const {
    box.write(file, fmt::format(R"({{"name":"x","publisher":"x","version":"1.0.0",
        "engines":{{"vscode":"^1.96.0"}},"scripts":{{{}}}}})",
                                scripts));
  }
};

TEST_F(JavaScriptProjects, CdAndExportApplyToTheFramework) {
  write_manifest(R"("test":"export WHO=me && cd unit && mocha")");
  box.write("test/a.js", "it('outer', () => {});");
  box.write("unit/test/b.js", "it('inner', () => { throw new Error(process.env.WHO); });");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"unit/test/b.js > inner", "failed"}}));
  EXPECT_THAT(answer.lines("result").at(0)["message"].text(), HasSubstr("me"));
}

TEST_F(JavaScriptProjects, AnImportFromOutsideThePackageIsAnInput) {
  write_manifest(
      R"("pretest":"esbuild a.test.ts --bundle --format=cjs --outdir=out","test":"mocha out")",
      "app/package.json");
  box.write(
      "app/a.test.ts",
      "import { ok } from '../shared/one.js';\nit('a', () => { if (!ok) throw new Error(); });");
  box.write("shared/one.ts", "export * from './two';");
  box.write("shared/two.ts", "export const ok = true;");
  EXPECT_EQ(run().code, 0);
  box.edit("shared/two.ts", "true", "false");
  EXPECT_EQ(list().verdicts().at("app/a.test.ts > a"), "passed (stale)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"app/a.test.ts > a", "failed"}}));
}

TEST_F(JavaScriptProjects, ASourceInAnUnreadFolderRunsAndOldOutputIsPointedOut) {
  write_manifest(R"("test":"mocha --recursive out")");
  box.write("src/a.ts", "");
  box.write("src/coverage/b.test.ts", "it('b', () => { throw new Error(); });");
  box.write("out/coverage/b.test.js", box.read("src/coverage/b.test.ts"));
  ASSERT_EQ(other({"touch", "-d", "2001-01-01", "out/coverage/b.test.js"}).code, 0);
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"src/coverage/b.test.ts > b", "failed"}}));
  EXPECT_THAT(answer.errors, HasSubstr("b.test.js is older than its source"));
}

TEST_F(JavaScriptProjects, AFilterThatLeavesOutEverythingIsNoPass) {
  box.write("a.test.mjs", "it('a', () => {});");
  for (const char* script : {"mocha a.test.mjs --grep zzz", "vitest run --globals -t zzz"}) {
    write_manifest(fmt::format(R"("test":"{}")", script));
    const Answer answer = run();
    EXPECT_EQ(answer.code, 1) << script;
    EXPECT_THAT(answer.output, HasSubstr("matches no test at all"));
  }
  write_manifest(R"("test":"mocha a.test.mjs")");
  box.write(".mocharc.cjs", "module.exports = { grep: process.env.ONLY };");
  environment["ONLY"] = "zzz";
  EXPECT_EQ(run().verdicts(), (Verdicts{{"a.test.mjs > a", "errored:not-run"}}));
}

TEST_F(JavaScriptProjects, WhatVitestFailsFailsHereToo) {
  write_manifest(R"("test":"vitest --globals")");
  box.write("a.test.mjs",
            "describe('empty', () => {});\nit('a', () => { expect(1).toMatchSnapshot(); });");
  EXPECT_EQ(run({"--ci"}).verdicts(),
            (Verdicts{{"a.test.mjs > empty", "errored:crash"}, {"a.test.mjs > a", "failed"}}));
  EXPECT_FALSE(box.exists("__snapshots__"));
}

TEST_F(JavaScriptProjects, NoHostIsLookedForWhenNothingCouldRunInIt) {
  write_manifest(R"("test":"mocha a.test.js && vscode-test")");
  box.write("a.test.js", "it('a', () => {});");
  box.write("b.test.js", "test('b', () => {});");
  box.write(".vscode-test.json", R"({"label":"host","files":"nothing/*.js"})");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"test > a.test.js > a", "passed"}, {"host", "errored:build"}}));

  write_manifest(R"("test":"vscode-test")");
  box.write(".vscode-test.json", R"({"files":"b.test.js","workspaceFolder":5})");
  EXPECT_THAT(run().errors, HasSubstr("\"workspaceFolder\" must hold only strings"));

  box.write(".vscode-test.json", R"({"files":"b.test.js"})");
  environment["ASSAY_VSCODE"] = box.path("no such editor");
  EXPECT_EQ(run({"--grep", "b"}).code, 2);
  EXPECT_EQ(run({"--grep", "nothing"}).code, 3);
}

}  // namespace
}  // namespace assay::test
