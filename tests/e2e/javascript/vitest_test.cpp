#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

const std::string in_names = "test/names.test.ts > names > ";

class Vitest : public NodeTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    box.copy("tests/fixtures/vitest");
    use_package("vitest", GetParam());
    if (GetParam() == std::string_view("vitest5") && !use_node_22()) {
      GTEST_SKIP() << "needs the Node 22 of code-server: see ./dev env";
    }
  }

  [[nodiscard]] static bool is_oldest() { return GetParam() == std::string_view("oldest"); }

  void write_only(std::string_view tests) const {
    box.remove("test");
    box.write("test/a.test.ts", fmt::format("import {{ it }} from 'vitest';\n{}", tests));
  }
};

INSTANTIATE_TEST_SUITE_P(, Vitest, testing::Values("oldest", "older", "vitest", "vitest5"),
                         [](const auto& info) { return info.param; });

TEST_P(Vitest, EveryTestGetsItsOwnVerdict) {
  const Answer answer = run();
  const std::string together = "test/names.test.ts > together > ";
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{in_names + "a", "passed"},
                      {in_names + "a@2", "failed"},
                      {in_names + "row 1", "passed"},
                      {in_names + "row 2", "failed"},
                      {in_names + "row 1 again", "passed"},
                      {in_names + "skipped", "skipped"},
                      {in_names + "to do", "skipped"},
                      {in_names + "skips itself", "skipped"},
                      {in_names + "is expected to fail", "passed"},
                      {in_names + "differs", "failed"},
                      {in_names + "passes at last", "flaky"},
                      {together + "waits", "passed"},
                      {together + "opens", "passed"},
                      {"test/hooks.test.ts > before all > one", "errored:not-run"},
                      {"test/hooks.test.ts > after all > one", "passed"},
                      {"test/hooks.test.ts > after all", "errored:crash"},
                      {"test/load.test.ts", "errored:crash"},
                      {"test/load.test.ts > never runs", "errored:not-run"}}));
  EXPECT_EQ(answer[together + "waits"]["output"].text(), "from the one\n");
  EXPECT_EQ(answer[together + "opens"]["output"].text(), "from the other\n");
  const Json differs = answer[in_names + "differs"];
  EXPECT_THAT(differs["expected"].text(), HasSubstr(R"("size": 2)"));
  EXPECT_EQ(place(differs), box.place_of("test/names.test.ts", "toEqual"));
  EXPECT_EQ(place(differs["stack"].items().at(1)), box.place_of("test/names.test.ts", "the call"));
  EXPECT_EQ(place(answer["test/load.test.ts"]), box.place_of("test/load.test.ts", "bad import"));
}

TEST_P(Vitest, AFailureHasItsLineInEveryPool) {
  // Under Vitest 1's vm pools, Debian 13's Node crashes now and then, with or without assay.
  for (const std::string& pool :
       is_oldest() ? Strings{"threads"} : Strings{"threads", "vmThreads", "vmForks"}) {
    box.write("vitest.config.js",
              fmt::format("export default {{ test: {{ pool: '{}' }} }};", pool));
    EXPECT_EQ(place(run({"test/names.test.ts"})[in_names + "differs"]),
              box.place_of("test/names.test.ts", "toEqual"))
        << pool;
  }
}

TEST_P(Vitest, ASyntaxErrorInAnImportIsShownThere) {
  write_only("import '../sum.js';\nit('adds', () => {});");
  box.write("sum.js", "export const a = 1;\nfunction (\n");
  EXPECT_EQ(run()["test/a.test.ts"]["file"].text(), is_oldest() ? "test/a.test.ts" : "sum.js");
}

TEST_P(Vitest, ALinePicksExactlyItsTests) {
  EXPECT_EQ(run({box.place_of("test/names.test.ts", "the first")}).verdicts(),
            (Verdicts{{in_names + "a", "passed"}}));
  EXPECT_EQ(run({box.place_of("test/names.test.ts", "[1, 2]")}).verdicts(),
            (Verdicts{{in_names + "row 1", "passed"}, {in_names + "row 2", "failed"}}));
}

TEST_P(Vitest, ACrashOrAHangCostsOneTest) {
  box.edit("vitest.config.js", "test/*", "faults/*");
  const std::string file = "faults/faults.test.ts > ";
  // Before Vitest 4, a test that blocks past its timeout can pass, so that does not end it.
  const bool is_strict = std::string_view(GetParam()).starts_with("vitest");
  EXPECT_EQ(run(is_strict ? Strings() : Strings{"--timeout", "1s"}).verdicts(),
            (Verdicts{{file + "first", "passed"},
                      {file + "is killed", "errored:crash"},
                      {file + "never ends", "errored:timeout"},
                      {file + "loops", "errored:timeout"},
                      {file + "last", "passed"}}));
}

TEST_P(Vitest, CiRefusesFocusAndAStrayErrorFailsTheRun) {
  write_only("it('a', () => {});\nit.only('b', () => {});");
  EXPECT_EQ(run({"--ci"}).verdicts().at("test/a.test.ts > b"), "failed");
  write_only(
      "it('a', () => new Promise((go) => { Promise.reject(Error('stray')); setImmediate(go); }));");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 1);
  EXPECT_THAT(answer["(project)"]["message"].text(), HasSubstr("stray"));
}

TEST_P(Vitest, OnlyTheSelectedTestsSnapshotIsUpdated) {
  write_only(
      "it('a', ({ expect }) => expect('one').toMatchSnapshot());\n"
      "it('a', ({ expect }) => expect('two').toMatchSnapshot());\n"
      "it('b', ({ expect }) => expect('three').toMatchSnapshot('hint'));");
  EXPECT_EQ(run().code, 0);
  EXPECT_EQ(run({"test/a.test.ts:3"}).verdicts(), (Verdicts{{"test/a.test.ts > a@2", "passed"}}));
  box.edit("test/a.test.ts", "one", "1st");
  box.edit("test/a.test.ts", "two", "2nd");
  EXPECT_EQ(run({"test/a.test.ts:3"}).code, 1);
  EXPECT_EQ(run({"test/a.test.ts:3", "--update-snapshots"}).code, 0);
  EXPECT_THAT(box.read("test/__snapshots__/a.test.ts.snap"),
              testing::AllOf(HasSubstr(R"(1`] = `"one")"), HasSubstr(R"(2`] = `"2nd")"),
                             HasSubstr("three")));
}

TEST_P(Vitest, ATestInAPageHasItsLineAndItsCoverage) {
  box.write("title.js", "export function title() {\n  return document.title;\n}\n");
  write_only(
      "import { title } from '../title.js';\n"
      "it('has', ({ expect }) => expect(title()).toBe(''));\n"
      "it('lacks', ({ expect }) => expect(document.body.firstChild).toBe('a'));");
  for (const char* page : {"jsdom", "happy-dom"}) {
    box.write(
        "vitest.config.js",
        fmt::format("export default {{ test: {{ environment: '{}', include: ['test/*'] }} }};",
                    page));
    const Answer answer = run({"--per-test"});
    EXPECT_EQ(answer.verdicts(),
              (Verdicts{{"test/a.test.ts > has", "passed"}, {"test/a.test.ts > lacks", "failed"}}))
        << page;
    EXPECT_EQ(place(answer["test/a.test.ts > lacks"]), "test/a.test.ts:4") << page;
    EXPECT_EQ(coverage({"title.js:2"}).json()["tests"].items().size(), 1) << page;
  }
}

TEST_P(Vitest, AFileInTwoProjectsHasAVerdictInEach) {
  const std::string projects = R"(["good", "bad"].map((name) =>
    ({ test: { name, include: ["test/*.test.ts"], env: { SIDE: name }, pool: "threads" } })))";
  box.write(
      is_oldest() ? "vitest.workspace.js" : "vitest.config.js",
      "export default " + (is_oldest() ? projects : "{ test: { projects: " + projects + " } }"));
  write_only("it('a', ({ expect }) => expect(process.env.SIDE).toBe('good'));");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"test/a.test.ts (bad) > a", "failed"},
                                        {"test/a.test.ts (good) > a", "passed"}}));
  run({"--junit", "report.xml"});
  EXPECT_THAT(box.read("report.xml"), testing::Not(HasSubstr("(2)")));
}

TEST_P(Vitest, EachAttemptOfItsOwnRetriesIsOneFailure) {
  write_only(R"(let a = 0, b = 0;
    it('flaky', { retry: 2 }, ({ expect }) => { expect.soft(++a).toBe(2); expect.soft(a).toBe(2); });
    it('broken', { retry: 2 }, ({ expect }) => expect(++b).toBe(0));)");
  const Answer answer = run();
  EXPECT_EQ(answer["test/a.test.ts > flaky"]["earlierFailures"].items().size(), 1);
  const Json broken = answer["test/a.test.ts > broken"];
  EXPECT_EQ(broken["earlierFailures"].items().at(0)["actual"].text(), "1");
  EXPECT_EQ(broken["earlierFailures"].items().size(), 2);
  EXPECT_EQ(broken["actual"].text(), "3");
}

}  // namespace
}  // namespace assay::test
