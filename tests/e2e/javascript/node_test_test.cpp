#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class NodeRunner : public NodeTest, public testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    use_script("node --test");
    if ((GetParam() == 22 && !use_node_22()) || (GetParam() == 24 && !use_node_24())) {
      GTEST_SKIP() << "needs that version of Node: see ./dev env";
    }
  }

  void use_script(std::string_view script) const {
    box.write("package.json", fmt::format(R"({{"scripts":{{"test":"{}"}}}})", script));
  }

  void write_tests(std::string_view tests, std::string_view file = "a.test.mjs") const {
    box.write(file, fmt::format("import {{ it }} from 'node:test';\n{}", tests));
  }
};

class NewNodeRunner : public NodeRunner {};

// Zero is the machine's own Node.
INSTANTIATE_TEST_SUITE_P(, NodeRunner, testing::Values(0, 22, 24));
INSTANTIATE_TEST_SUITE_P(, NewNodeRunner, testing::Values(22, 24));

TEST_P(NodeRunner, EveryTestGetsItsOwnVerdict) {
  box.copy("tests/fixtures/node_test");
  const std::string file = "names.test.mjs > ";
  const std::string names = file + "names > ";
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{names + "a", "passed"},
                                         {names + "a@2", "failed"},
                                         {names + "row 1", "passed"},
                                         {names + "row 2", "failed"},
                                         {names + "skipped", "skipped"},
                                         {names + "to do", "skipped"},
                                         {names + "skips itself", "skipped"},
                                         {names + "calls back", "passed"},
                                         {names + "differs", "failed"},
                                         {names + "never ends", "errored:timeout"},
                                         {file + "parent", "failed"},
                                         {file + "parent > good", "passed"},
                                         {file + "parent > bad", "failed"},
                                         {"hooks.test.mjs > before all > one", "errored:not-run"},
                                         {"hooks.test.mjs > after all > one", "passed"},
                                         {"hooks.test.mjs > after all", "errored:crash"},
                                         {"load.test.mjs", "errored:crash"},
                                         {"load.test.mjs > never runs", "errored:not-run"},
                                         {"plain.test.mjs > plain.test.mjs", "passed"}}));
  EXPECT_EQ(answer[names + "a"]["output"].text(), "by console\n");
  EXPECT_EQ(answer[file + "parent > good"]["output"].text(), "from the child\n");
  EXPECT_THAT(answer[names + "differs"]["expected"].text(), HasSubstr("size: 2"));
  EXPECT_EQ(place(answer[names + "differs"]), box.place_of("names.test.mjs", "deepStrictEqual"));
  EXPECT_EQ(place(answer["load.test.mjs"]), box.place_of("load.test.mjs", "bad import"));
  EXPECT_THAT(answer["hooks.test.mjs > before all > one"]["message"].text(),
              HasSubstr("no database"));
  EXPECT_FALSE(list().verdicts().contains(names + "row ${n}"));
}

TEST_P(NodeRunner, ALineOrAnIdPicksExactlyItsTests) {
  box.copy("tests/fixtures/node_test");
  const std::string file = "names.test.mjs > ";
  EXPECT_EQ(run({box.place_of("names.test.mjs", "the second")}).verdicts(),
            (Verdicts{{file + "names > a@2", "failed"}}));
  EXPECT_EQ(run({box.place_of("names.test.mjs", "[1, 2]")}).verdicts(),
            (Verdicts{{file + "names > row 1", "passed"}, {file + "names > row 2", "failed"}}));
  run({box.place_of("names.test.mjs", "\"parent\"")});
  const Answer answer = run({"--id", "js:.::names.test.mjs::parent::good"});
  EXPECT_EQ(answer.verdicts().at(file + "parent > good"), "passed");
  EXPECT_EQ(answer.code, 0);
}

TEST_P(NodeRunner, ACrashOrAHangCostsOneTest) {
  write_tests(R"(it('first', () => {});
    it('exits', () => process.exit(0));
    it('parent', async (t) => {
      await t.test('is killed', () => process.kill(process.pid, 'SIGKILL'));
      await t.test('goes on', () => {});
    });
    it('loops', () => { for (;;); });
    it('last', () => {});)");
  EXPECT_EQ(run({"--timeout", "1s"}).verdicts(),
            (Verdicts{{"a.test.mjs > first", "passed"},
                      {"a.test.mjs > exits", "errored:crash"},
                      {"a.test.mjs > parent", "failed"},
                      {"a.test.mjs > parent > is killed", "errored:crash"},
                      {"a.test.mjs > parent > goes on", "passed"},
                      {"a.test.mjs > loops", "errored:timeout"},
                      {"a.test.mjs > last", "passed"}}));
}

TEST_P(NodeRunner, AnErrorAfterItsTestFailsTheFile) {
  write_tests(
      "it('a', () => { setImmediate(() => setImmediate(() => { throw new Error('late'); })); });");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 1);
  EXPECT_THAT(answer.output, HasSubstr("late"));
}

TEST_P(NodeRunner, TheProjectsFocusAppliesAndCiRefusesIt) {
  use_script("node --test --test-only");
  write_tests("it('a', () => { throw new Error(); });\nit.only('b', () => {});");
  EXPECT_EQ(run().code, 0);
  EXPECT_EQ(run({"--ci"}).verdicts().at("a.test.mjs > b"), "failed");
  use_script("node --test");
  write_tests("it('a', () => {});");
  EXPECT_EQ(run({"--ci"}).code, 0);
}

TEST_P(NodeRunner, AFileThatRunsItselfAndTypeScriptThroughTsxAreFollowed) {
  use_script("node a.test.mjs && tsx --test b.test.ts");
  write_tests("it('a', () => console.log('own'));");
  write_tests(
      "for (const n of [1] as number[])\n  it(`b ${n}`, () => {\n    throw new Error();\n  });",
      "b.test.ts");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"a.test.mjs > a", "passed"}, {"b.test.ts > b 1", "failed"}}));
  EXPECT_EQ(answer["a.test.mjs > a"]["output"].text(), "own\n");
  EXPECT_EQ(place(answer["b.test.ts > b 1"]), "b.test.ts:4");
}

TEST_P(NodeRunner, TheProjectsNamePatternAndItsOwnCallOfRunApply) {
  write_tests("it('a', () => {});\nit('b', () => { throw new Error(); });");
  use_script("node --test --test-name-pattern=^a$");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"a.test.mjs > a", "passed"}, {"a.test.mjs > b", "skipped"}}));
  use_script("node all.cjs");
  box.write("all.cjs", "require('node:test').run({ files: ['a.test.mjs'] }).resume();");
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"a.test.mjs > a", "passed"}, {"a.test.mjs > b", "failed"}}));
}

TEST_P(NodeRunner, EachTestHasItsOwnCoverage) {
  box.write("lib.mjs",
            "export function a() {\n  return 1;\n}\nexport function b() {\n  return 2;\n}\n");
  write_tests(
      "import { a, b } from './lib.mjs';\nit('a', () => { a(); });\nit('b', () => { b(); });");
  EXPECT_EQ(run({"--per-test"}).errors, "");
  box.edit("lib.mjs", "return 2", "return 3");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"a.test.mjs > b", "passed"}}));
}

TEST_P(NodeRunner, ADebuggerStopsInATest) {
  write_tests("it('a', () => {\n  const size = 3;\n  return void size;\n});");
  Child debugged(command({"debug", "--wait", "--port", "0", "a.test.mjs:2"}));
  EXPECT_THAT(stop_at(debugged, "a.test.mjs", 4), HasSubstr("stopped at 4"));
  EXPECT_EQ(debugged.wait().code, 0);
}

TEST_P(NewNodeRunner, TypesAreStripped) {
  write_tests("const size: number = 1;\nit('a', () => {\n  throw new Error();\n});", "a.test.mts");
  EXPECT_EQ(place(run()["a.test.mts > a"]), "a.test.mts:4");
}

TEST_P(NewNodeRunner, OnlyTheSelectedTestsSnapshotIsUpdated) {
  write_tests(
      "it('a', (t) => t.assert.snapshot('one'));\n"
      "it('a', (t) => t.assert.snapshot('two'));\n"
      "it('b', (t) => t.assert.snapshot('three'));");
  EXPECT_EQ(run().code, 1);
  EXPECT_EQ(run({"--update-snapshots"}).code, 0);
  EXPECT_EQ(run({"a.test.mjs:3"}).verdicts(), (Verdicts{{"a.test.mjs > a@2", "passed"}}));
  box.edit("a.test.mjs", "one", "1st");
  box.edit("a.test.mjs", "two", "2nd");
  EXPECT_EQ(run({"a.test.mjs:3", "--update-snapshots"}).code, 0);
  EXPECT_THAT(
      box.read("a.test.mjs.snapshot"),
      AllOf(HasSubstr("1`] = `\n\"one\""), HasSubstr("2`] = `\n\"2nd\""), HasSubstr("three")));
}

}  // namespace
}  // namespace assay::test
