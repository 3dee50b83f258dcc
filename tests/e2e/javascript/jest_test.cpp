#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Jest : public NodeTest {
 protected:
  Jest() { use_script("jest"); }

  void use_script(std::string_view script, std::string_view settings = "{}") const {
    box.write("package.json",
              fmt::format(R"({{"scripts":{{"test":"{}"}},"jest":{}}})", script, settings));
  }
};

class JestVersions : public Jest, public testing::WithParamInterface<const char*> {
 protected:
  JestVersions() { use_package("jest", GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(, JestVersions, testing::Values("oldest", "older", "jest"),
                         [](const auto& info) { return info.param; });

TEST_P(JestVersions, EveryTestGetsItsOwnVerdictInOneProcessAndInWorkers) {
  box.copy("tests/fixtures/jest");
  const std::string names = "names.test.js > names > ";
  for (const char* script : {"jest --runInBand", "jest --maxWorkers=2 --no-cache"}) {
    use_script(script);
    const Answer answer = run();
    EXPECT_EQ(answer.verdicts(), (Verdicts{{names + "a", "passed"},
                                           {names + "a@2", "failed"},
                                           {names + "case (e) [f]", "passed"},
                                           {names + "row 1", "passed"},
                                           {names + "row 2", "failed"},
                                           {names + "skipped", "skipped"},
                                           {names + "to do", "skipped"},
                                           {names + "differs", "failed"},
                                           {names + "never ends", "errored:timeout"},
                                           {names + "waits", "passed"},
                                           {names + "opens", "passed"},
                                           {"hooks.test.js > before all > one", "errored:not-run"},
                                           {"hooks.test.js > after all > one", "passed"},
                                           {"hooks.test.js", "errored:crash"},
                                           {"retries.test.js > passes at last", "flaky"},
                                           {"retries.test.js > never passes", "failed"},
                                           {"load.test.js", "errored:crash"},
                                           {"load.test.js > never runs", "errored:not-run"}}))
        << script;
    EXPECT_EQ(answer[names + "a"]["output"].text(), "by console\nby stream\n");
    const Json differs = answer[names + "differs"];
    EXPECT_THAT(differs["expected"].text(), HasSubstr("size: 2"));
    EXPECT_EQ(place(differs), box.place_of("names.test.js", "toEqual"));
    EXPECT_EQ(place(answer["load.test.js"]), box.place_of("load.test.js", "bad import"));
    EXPECT_THAT(answer["hooks.test.js"]["message"].text(), HasSubstr("cannot clean up"));
    EXPECT_EQ(answer["retries.test.js > never passes"]["earlierFailures"].items().size(), 2);
  }
}

TEST_P(JestVersions, ALinePicksExactlyItsTests) {
  box.copy("tests/fixtures/jest");
  const std::string names = "names.test.js > names > ";
  EXPECT_EQ(run({box.place_of("names.test.js", "the second")}).verdicts(),
            (Verdicts{{names + "a@2", "failed"}}));
  EXPECT_EQ(run({box.place_of("names.test.js", "[1, 2]")}).verdicts(),
            (Verdicts{{names + "row 1", "passed"}, {names + "row 2", "failed"}}));
}

TEST_P(JestVersions, OnlyTheSelectedTestsSnapshotIsUpdated) {
  box.write("a.test.js",
            "it('a', () => expect('one').toMatchSnapshot());\n"
            "it('a', () => expect('two').toMatchSnapshot());\n"
            "it('b', () => expect('three').toMatchSnapshot('hint'));");
  EXPECT_EQ(run({"--ci"}).code, 1);
  EXPECT_EQ(run({"--update-snapshots"}).code, 0);
  EXPECT_EQ(run({"a.test.js:2"}).verdicts(), (Verdicts{{"a.test.js > a@2", "passed"}}));
  box.edit("a.test.js", "one", "1st");
  box.edit("a.test.js", "two", "2nd");
  EXPECT_EQ(run({"a.test.js:2", "--update-snapshots"}).code, 0);
  EXPECT_THAT(
      box.read("__snapshots__/a.test.js.snap"),
      AllOf(HasSubstr(R"(1`] = `"one")"), HasSubstr(R"(2`] = `"2nd")"), HasSubstr("three")));
}

TEST_P(JestVersions, EachTestHasItsOwnCoverage) {
  box.write(
      "lib.js",
      "exports.a = function a() {\n  return 1;\n};\nexports.b = function b() {\n  return 2;\n};\n");
  box.write(
      "a.test.js",
      "const lib = require('./lib');\nit('a', () => { lib.a(); });\nit('b', () => { lib.b(); });");
  const Answer answer = run({"--per-test"});
  EXPECT_EQ(answer.errors, "");
  EXPECT_EQ(coverage({"lib.js:2"}).json()["tests"].items().size(), 1);
  box.edit("lib.js", "return 2", "return 3");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"a.test.js > b", "passed"}}));
}

TEST_F(Jest, ACrashOrAHangCostsOneTestAndLaterFailuresSaySo) {
  box.write("a.test.js", R"(let token;
    it('first', () => { token = 1; });
    it('exits', () => process.exit(0));
    it('is killed', () => process.kill(process.pid, 'SIGKILL'));
    it('loops', () => { for (;;); });
    it('needs the first', () => expect(token).toBe(1));)");
  const Answer answer = run({"--timeout", "1s"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"a.test.js > first", "passed"},
                                         {"a.test.js > exits", "errored:crash"},
                                         {"a.test.js > is killed", "errored:crash"},
                                         {"a.test.js > loops", "errored:timeout"},
                                         {"a.test.js > needs the first", "failed"}}));
  EXPECT_THAT(answer["a.test.js > is killed"]["message"].text(), HasSubstr("SIGKILL"));
  EXPECT_THAT(answer["a.test.js > needs the first"]["message"].text(), HasSubstr("new process"));
}

TEST_F(Jest, FocusSkipsTheOthersAndCiRefusesIt) {
  box.write("a.test.js", "it('a', () => {});\nit.only('b', () => {});");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"a.test.js > a", "skipped"}, {"a.test.js > b", "passed"}}));
  EXPECT_EQ(run({"a.test.js:1"}).verdicts(), (Verdicts{{"a.test.js > a", "passed"}}));
  EXPECT_EQ(run({"--ci"}).verdicts(),
            (Verdicts{{"a.test.js > a", "passed"}, {"a.test.js > b", "failed"}}));
}

TEST_F(Jest, AFileInTwoProjectsHasAVerdictInEach) {
  use_script("jest", R"({"projects":[{"displayName":"node"},
                                     {"displayName":"page","testEnvironment":"jsdom"}]})");
  box.write("a.test.js", "it('a', () => { document.title; });");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"a.test.js (node) > a", "failed"}, {"a.test.js (page) > a", "passed"}}));
}

TEST_F(Jest, AScriptThatSetsNodeOptionsIsStillFollowed) {
  use_script("NODE_OPTIONS=--experimental-vm-modules jest", R"({"testMatch":["**/*.mjs"]})");
  box.write("a.mjs",
            "import path from 'node:path';\nit('a', () => console.log(process.env.NODE_OPTIONS));");
  EXPECT_EQ(run()["a.mjs > a"]["output"].text(), "--experimental-vm-modules\n");
}

TEST_F(Jest, ARunnerThatCannotBeFollowedIsReportedFromItsResults) {
  use_script("jest", R"({"testRunner":"<rootDir>/runner.js"})");
  box.write("a.test.js", "");
  box.write("runner.js", R"(module.exports = async (_global, _config, _page, _runtime, file) => ({
    ...require("@jest/test-result").createEmptyTestResult(), testFilePath: file, numFailingTests: 1,
    testResults: [{ ancestorTitles: ["s"], title: "a", status: "failed", failureMessages: ["no"] }] });)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"a.test.js > s > a", "failed"}}));
}

TEST_F(Jest, GlobalHooksAndWatchModeDoNotHideAResult) {
  use_script("jest --watchAll", R"({"globalTeardown":"<rootDir>/end.js"})");
  box.write("a.test.js", "it('a', () => {});");
  box.write("end.js", "module.exports = () => { throw new Error('still dirty'); };");
  for (const Strings& selection : {Strings(), Strings{"a.test.js"}}) {
    const Answer answer = run(selection);
    EXPECT_EQ(answer.code, 1);
    EXPECT_THAT(answer.output, AllOf(HasSubstr("still dirty"), Not(HasSubstr("not-run"))));
  }
}

TEST_F(Jest, AScriptCanRunItTwice) {
  use_script("node twice.js");
  box.write("a.test.js", "it('a', () => {});");
  box.write("twice.js",
            R"(const run = () => require("jest").runCLI({ _: [], runInBand: true }, ["."]);
    run().then(run).then(({ results }) => { process.exitCode = results.numPassedTests - 1; });)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"a.test.js > a", "passed"}}));
}

TEST_F(Jest, ADebuggerStopsInATest) {
  box.write("a.test.js", "it('a', () => {\n  const size = 3;\n  return void size;\n});");
  Child debugged(command({"debug", "--wait", "--port", "0", "a.test.js:1"}));
  EXPECT_THAT(stop_at(debugged, "a.test.js", 3), HasSubstr("stopped at 3"));
  EXPECT_EQ(debugged.wait().code, 0);
}

}  // namespace
}  // namespace assay::test
