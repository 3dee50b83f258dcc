#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string names = "test/names.test.js > names > ";
const std::string hooks = "test/hooks.test.js > ";

class Mocha : public NodeTest {
 protected:
  Mocha() { box.copy("tests/fixtures/mocha"); }

  void write_only(std::string_view tests) const {
    box.remove("faults");
    box.remove("test");
    box.write("test/a.test.js", tests);
  }
};

class MochaVersions : public Mocha, public testing::WithParamInterface<const char*> {
 protected:
  MochaVersions() { use_package("mocha", GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(, MochaVersions, testing::Values("oldest", "mocha", "mocha12"),
                         [](const auto& info) { return info.param; });

TEST_P(MochaVersions, EveryTestGetsItsOwnVerdict) {
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{names + "case (e)", "passed"},
                      {names + "case [e]", "passed"},
                      {names + "add()", "passed"},
                      {names + "should work", "passed"},
                      {names + "should work NOT", "failed"},
                      {names + "a", "passed"},
                      {names + "a@2", "failed"},
                      {names + "line\nbreak :: 🙂 \"quoted\"", "passed"},
                      {names + "half \uFFFD", "passed"},
                      {names + "skipped", "skipped"},
                      {names + "has no body", "skipped"},
                      {names + "skips itself", "skipped"},
                      {names + "size 1", "passed"},
                      {names + "size 2", "passed"},
                      {names + "made by a helper", "passed"},
                      {hooks + "before all > one", "errored:not-run"},
                      {hooks + "before all > inner > two", "errored:not-run"},
                      {hooks + "before each > one", "passed"},
                      {hooks + "before each > two", "errored:not-run"},
                      {hooks + "before each > three", "errored:not-run"},
                      {hooks + "after each > one", "failed"},
                      {hooks + "after each > two", "errored:not-run"},
                      {hooks + "after all > one", "passed"},
                      {hooks + "after all", "errored:crash"},
                      {"test/load.test.js", "errored:crash"},
                      {"test/load.test.js > throws > never runs", "errored:not-run"},
                      {"test/other.test.js > a", "passed"},
                      {"test/other.test.js > differs", "failed"},
                      {"test/other.test.js > passes at last", "flaky"}}));
  EXPECT_EQ(answer.code, 1);
  EXPECT_EQ(answer["test/other.test.js > a"]["output"].text(), "by console\nby stream\n");
  const Json kept = answer[hooks + "before all > one"];
  EXPECT_THAT(kept["message"].text(), AllOf(HasSubstr("before all"), HasSubstr("no database")));
  EXPECT_EQ(kept["output"].text(), "connecting\n");
  EXPECT_EQ(place(kept), box.place_of("test/hooks.test.js", "no database"));
  EXPECT_EQ(place(answer["test/load.test.js"]), box.place_of("test/load.test.js", "bad import"));
  EXPECT_EQ(place(answer[names + "made by a helper"]),
            box.place_of("test/names.test.js", "made by a helper"));
}

TEST_F(Mocha, AnyTestRunsAloneByItsIdAndByItsLine) {
  run({"test/names.test.js"});
  for (const Json& node : list({"test/names.test.js"}).lines("node")) {
    if (node["kind"].text() == "test") {
      const auto results = run({"--id", node["id"].text()}).lines("result");
      ASSERT_EQ(results.size(), 1) << node.dump();
      EXPECT_EQ(results[0]["id"].text(), node["id"].text());
    }
  }
  box.remove(".assay");
  EXPECT_EQ(run({box.place_of("test/names.test.js", "the second")}).verdicts(),
            (Verdicts{{names + "a@2", "failed"}}));
  EXPECT_EQ(run({box.place_of("test/names.test.js", "size ${")}).verdicts(),
            (Verdicts{{names + "size 1", "passed"}, {names + "size 2", "passed"}}));
}

TEST_F(Mocha, ListingRunsNothingAndLeavesNoGhostAfterARun) {
  write_only(R"(require("fs").writeFileSync("ran", "");
    for (const n of [1, 2]) it(`row ${n}`, () => {});)");
  box.write("test/setup.js", "globalThis.ready = true;");
  EXPECT_TRUE(list().verdicts().contains("test/a.test.js > row ${n}"));
  EXPECT_FALSE(box.exists("ran"));
  run();
  EXPECT_EQ(list().verdicts(), (Verdicts{{"(project)", "passed"},
                                         {"test/a.test.js", "passed"},
                                         {"test/a.test.js > row 1", "passed"},
                                         {"test/a.test.js > row 2", "passed"}}));
}

TEST_F(Mocha, ATitleThatIsGoneIsAnError) {
  write_only("it('run ' + Math.random(), () => {});");
  const std::string id = run().lines("result").at(0)["id"].text();
  const Answer again = run({"--id", id});
  EXPECT_NE(again.code, 0);
  EXPECT_THAT(again.output, Not(HasSubstr(R"("verdict":"passed")")));
}

TEST_F(Mocha, AFailureHasItsDiffAndItsStack) {
  const Json result = run({"--grep", "differs"})["test/other.test.js > differs"];
  EXPECT_EQ(result["expected"].text(), "{\n  size: 2,\n  unit: 'kg'\n}");
  const auto stack = result["stack"].items();
  ASSERT_EQ(stack.size(), 2);
  EXPECT_EQ(stack[0]["function"].text(), "compare");
  EXPECT_EQ(place(stack[1]), box.place_of("test/other.test.js", "the call"));
  EXPECT_THAT(assay({"run", "--grep", "differs"}).output,
              AllOf(HasSubstr("-   size: 2,\n    +   size: 1,\n"),
                    HasSubstr("at compare test/other.test.js:4")));
}

TEST_F(Mocha, ACrashOrAHangCostsOneTest) {
  box.edit("package.json", R"("mocha" })", R"("mocha faults" })");
  const std::string file = "faults/faults.test.js > ";
  EXPECT_EQ(run().verdicts(), (Verdicts{{file + "faults > first", "passed"},
                                        {file + "faults > exits", "errored:crash"},
                                        {file + "faults > is killed", "errored:crash"},
                                        {file + "faults > never calls done", "errored:timeout"},
                                        {file + "faults > loops", "errored:timeout"},
                                        {file + "faults > throws later", "failed"},
                                        {file + "faults > leaves a timer", "passed"},
                                        {file + "faults > last", "passed"},
                                        {file + "hook", "errored:crash"},
                                        {file + "hook > is not reached", "errored:not-run"},
                                        {file + "next > runs", "passed"}}));
  EXPECT_THAT(leftovers(), IsEmpty());
}

TEST_F(Mocha, ATimerLeftAliveKeepsNoProcess) {
  write_only("it('a', () => { setInterval(() => {}, 1000); console.log(process.pid); });");
  const std::string pid = run()["test/a.test.js > a"]["output"].text();
  EXPECT_TRUE(await_end(std::stoi(pid)));
}

TEST_F(Mocha, FocusSkipsTheOthersAndCiRefusesIt) {
  write_only("it('a', () => {});\nit.only('b', () => {});");
  const std::string a = "test/a.test.js > a";
  const std::string b = "test/a.test.js > b";
  EXPECT_EQ(run().verdicts(), (Verdicts{{a, "skipped"}, {b, "passed"}}));
  EXPECT_EQ(run({"test/a.test.js:1"}).verdicts(), (Verdicts{{a, "passed"}}));
  EXPECT_EQ(run({"--ci"}).verdicts(), (Verdicts{{a, "passed"}, {b, "failed"}}));
}

TEST_F(Mocha, TheProjectsConfigurationAndFiltersApply) {
  box.write(".mocharc.yml", "ui: tdd\r\nrequire: ./hooks.cjs\r\nnode-option: [expose-gc]\r\n");
  box.write("hooks.cjs", "exports.mochaHooks = { beforeEach() { this.hooked = true; } };");
  write_only(R"(test("a", function () { gc(); require("assert").ok(this.hooked); });
    test("b", () => {});)");
  environment["MOCHA_OPTIONS"] = "--grep a";
  EXPECT_EQ(run().totals(), "1 passed, 0 failed, 0 errored, 1 skipped");
  environment.erase("MOCHA_OPTIONS");
  box.edit("package.json", R"("mocha" })", R"("mocha --grep b --invert" })");
  EXPECT_EQ(run().totals(), "1 passed, 0 failed, 0 errored, 1 skipped");
}

TEST_F(Mocha, ThousandsOfRowsEachGetOneResult) {
  write_only("for (let n = 0; n < 5000; n++) it(`row ${n}`, () => {});");
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), "5000 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(answer.verdicts().size(), 5000);
}

TEST_F(Mocha, BailAndRetriesAreAssaysOwn) {
  write_only(R"(const fs = require("fs");
    it("a", () => { if (!fs.existsSync("tried")) { fs.writeFileSync("tried", ""); throw 1; } });
    it("b", () => {});)");
  EXPECT_EQ(run({"--bail"}).verdicts(), (Verdicts{{"test/a.test.js > a", "failed"},
                                                  {"test/a.test.js > b", "errored:not-run"}}));
  box.remove("tried");
  EXPECT_EQ(run({"--retries", "1"}).verdicts().at("test/a.test.js > a"), "flaky");
}

TEST_F(Mocha, SuitesThatNestTooDeepErrTheirFile) {
  write_only(R"(const nest = (n) => n ? describe('s', () => nest(n - 1)) : it('deep', () => {});
    nest(200);)");
  EXPECT_EQ(run().totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
  box.edit("test/a.test.js", "200", "201");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 1);
  EXPECT_THAT(answer["test/a.test.js"]["message"].text(), HasSubstr("nest more than 200 deep"));
}

TEST_F(Mocha, ZeroTestsIsNeverAPass) {
  write_only("describe('empty', () => {});");
  EXPECT_EQ(run().code, 3);
  box.remove("test");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("No test files found"));
}

TEST_F(Mocha, MissingPackagesAndABrokenManifestNameTheRemedy) {
  box.remove("node_modules");
  EXPECT_THAT(run().errors, HasSubstr("npm install"));
  box.write("package.json", R"({"devDependencies": {"mocha": "*",}})");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("package.json"));
}

/// Its tests are TypeScript, compiled by esbuild, which checks no types.
class Compiled : public NodeTest {
 protected:
  Compiled() {
    box.write("package.json", R"({"devDependencies": {"mocha": "*"}, "scripts": {
      "compile": "echo >> .compiles && esbuild src/a*.ts --outdir=out --sourcemap --format=cjs",
      "pretest": "npm run compile", "test": "mocha out"}})");
    box.write("src/a.test.ts",
              "interface Gone {}\n\nit('a', () => {\n  throw new Error('x');\n});");
  }
};

TEST_F(Compiled, ANarrowedRunCompilesOnlyWhenAnInputChangedAndMapsToTheSource) {
  EXPECT_EQ(place(run({"src"})["src/a.test.ts > a"]), "src/a.test.ts:4");
  run({"src"});
  EXPECT_EQ(box.read(".compiles"), "\n");
  box.edit_covertly("src/a.test.ts", "throw", "void ");
  EXPECT_EQ(run({"src"}).verdicts(), (Verdicts{{"src/a.test.ts > a", "passed"}}));
  box.remove("out");
  EXPECT_EQ(run({"src"}).code, 0);
  EXPECT_EQ(box.read(".compiles"), "\n\n\n");
}

TEST_F(Compiled, AFailedBuildErrsItsTestsAtItsFirstError) {
  box.write("src/a.test.ts", "it('a', () => {\n  let a; let a;\n});");
  const Json result = run()["src/a.test.ts > a"];
  EXPECT_EQ(result["reason"].text(), "build");
  EXPECT_EQ(place(result), "src/a.test.ts:2");
}

TEST_F(Compiled, OutputWithNoSourceDoesNotRunAndSourceWithNoOutputIsAnError) {
  box.write("src/also.test.ts", "it('also', () => {});");
  run();
  box.remove("src/also.test.ts");
  box.write("src/b.test.ts", "it('b', () => {});");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"src/a.test.ts > a", "failed"}, {"src/b.test.ts > b", "errored:build"}}));
  EXPECT_THAT(answer.errors, HasSubstr("out/also.test.js is not run"));
}

TEST_F(Compiled, WithoutATestScriptABundlerIsFollowedByTheTypeCheck) {
  box.edit("package.json", R"("pretest": "npm run compile", "test":)", R"("test:unit":)");
  box.write("tsconfig.json", R"({"compilerOptions": {"types": ["mocha"], "lib": ["es5"]}})");
  box.write("src/a.test.ts", "it('a', () => {\n  const size: number = 'large';\n});");
  const Json result = run()["src/a.test.ts > a"];
  EXPECT_EQ(result["reason"].text(), "build");
  EXPECT_EQ(place(result), "src/a.test.ts:2");
}

}  // namespace
}  // namespace assay::test
