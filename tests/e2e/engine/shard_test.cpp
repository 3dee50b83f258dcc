// Each shard runs with a store of its own, as on a machine of its own.
#include <gmock/gmock.h>

#include "base/text/regex.hpp"
#include "support/coverage.hpp"
#include "support/dotnet.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

template <class Ecosystem>
class Sharded : public Ecosystem {
 protected:
  void use_store(std::string_view name) {
    this->environment["ASSAY_STATE_DIR"] = this->box.path(fmt::format(".stores/{}", name));
  }

  /// Its report is kept as `INDEX.jsonl`.
  Answer run_shard(int index, int count, Strings arguments = {}) {
    append(arguments, Strings{"--shard", fmt::format("{}/{}", index, count)});
    const Answer answer = this->run(arguments);
    this->box.write(fmt::format("{}.jsonl", index), answer.output);
    return answer;
  }

  /// The odd shards have a store that knows every test. Gives each shard's number of results.
  std::vector<std::size_t> expect_shards_make_the_whole(int count, const Strings& selection = {}) {
    use_store("used");
    const Answer whole = this->run(selection);
    Verdicts together;
    Strings import{"import", "--json"};
    std::vector<std::size_t> sizes;
    for (int index = 1; index <= count; ++index) {
      use_store(index % 2 == 1 ? "used" : std::to_string(index));
      const Answer shard = run_shard(index, count, selection);
      for (const Json& result : shard.lines("result")) {
        // A file that does not load, for one, says so to each shard that needs it.
        EXPECT_TRUE(m_ids.insert(result["id"].text()).second || result["kind"].text() == "group")
            << "twice: " << result["id"].text();
      }
      sizes.push_back(shard.lines("result").size());
      together.merge(shard.verdicts());
      import.push_back(fmt::format("{}.jsonl", index));
    }
    EXPECT_EQ(together, whole.verdicts());
    use_store("merged");
    const Answer merged = this->assay(import);
    EXPECT_EQ(merged.errors, "");
    EXPECT_EQ(merged.code, whole.code);
    EXPECT_EQ(merged.verdicts(), whole.verdicts());
    EXPECT_EQ(merged.totals(), whole.totals());
    return sizes;
  }

 private:
  std::set<std::string> m_ids;
};

class GoShards : public Sharded<GoTest> {
 protected:
  void write_tests(std::string_view names) const {
    std::string tests;
    for (const char name : names) {
      tests += fmt::format("func Test{}(t *testing.T) {{}}\n", name);
    }
    write_package("", tests);
  }

  void commit() const {
    git({"init", "--quiet"});
    git({"add", "."});
    git({"commit", "--quiet", "--allow-empty", "--message", "Tests"});
  }

  [[nodiscard]] Answer merge() const { return assay({"import", "1.jsonl", "2.jsonl"}); }
};
using CMakeShards = Sharded<AssayTest>;
using JavaScriptShards = Sharded<NodeTest>;
using DotNetShards = Sharded<DotNetTest>;

TEST_F(GoShards, AreDisjointAndCompleteWhateverTheStoresHold) {
  box.copy("tests/fixtures/go");
  EXPECT_THAT(expect_shards_make_the_whole(3, {"kinds", "names", "twins", "collide", "tagged"}),
              testing::Each(testing::Gt(0)));
}

TEST_F(CMakeShards, ShareTestsThatOnlyARunnerKnows) {
  box.copy("tests/fixtures/gtest");
  EXPECT_THAT(expect_shards_make_the_whole(2, {"shapes.cpp", "generated.cpp"}),
              testing::Each(testing::Gt(0)));
}

TEST_F(JavaScriptShards, ShareMochaTestsWithComputedTitles) {
  box.copy("tests/fixtures/mocha");
  EXPECT_THAT(expect_shards_make_the_whole(3, {"test/names.test.js", "test/other.test.js"}),
              testing::Each(testing::Gt(0)));
}

TEST_F(JavaScriptShards, ShareVitestTestsAndFilesThatDoNotLoad) {
  box.copy("tests/fixtures/vitest");
  expect_shards_make_the_whole(3);
}

TEST_F(JavaScriptShards, LoseNoTestWhoseTitleDiffersBetweenMachines) {
  box.write("package.json", R"({"devDependencies":{"mocha":"*"}})");
  box.write("rows.js",
            "module.exports = () => { for (let n = 0; n < 20; ++n) it(process.pid + ' ' + n, () => "
            "{}); };");
  box.write("test/a.js", "it('one', () => {});\nit('two', () => {});\nrequire('../rows.js')();");
  box.write("times.jsonl", run().output);
  for (const Strings& arguments : {Strings(), Strings{"--timings", "times.jsonl"}}) {
    std::multiset<std::string> endings;
    for (const int index : {1, 2}) {
      for (const std::string& name : names_in(run_shard(index, 2, arguments))) {
        endings.emplace(split(name, ' ').back());
      }
    }
    EXPECT_EQ(endings.size(), 22);
    EXPECT_EQ(std::ranges::adjacent_find(endings), endings.end());
  }
}

TEST_F(JavaScriptShards, RunAFileOnceThatAnotherImports) {
  box.write("package.json", R"({"devDependencies":{"mocha":"*"}})");
  box.write("test/a.js", "const b = require('./b.js');\nit('of a', () => {});\nb.declare();");
  box.write("test/b.js",
            "describe('B', () => { it('of b', () => {}); });\nexports.declare = () => it('for a', "
            "() => {});");
  box.write("test/c.mjs", "import './d.mjs';\nit('of c', () => {});");
  box.write("test/d.mjs", "it('of d', () => {});");
  EXPECT_THAT(names_in(run()), testing::UnorderedElementsAre(
                                   "test/a.js > of a", "test/a.js > for a", "test/b.js > B > of b",
                                   "test/c.mjs > of c", "test/d.mjs > of d"));
  expect_shards_make_the_whole(4);
}

TEST_F(DotNetShards, KeepTheRowsOfAMethodTogether) {
  add_fixture("XunitCs");
  EXPECT_THAT(expect_shards_make_the_whole(2), testing::Each(testing::Gt(0)));
}

TEST_F(GoShards, AreEvenInCountAndMayBeEmpty) {
  write_tests("ABCDEFG");
  EXPECT_THAT(expect_shards_make_the_whole(3), testing::UnorderedElementsAre(2, 2, 3));
  write_tests("A");
  const std::array answers{assay({"run", "--shard", "1/2"}), assay({"run", "--shard", "2/2"})};
  EXPECT_THAT(answers[0].output + answers[1].output,
              AllOf(HasSubstr("Shard 2/2"), HasSubstr("1 passed"), HasSubstr("No test falls to")));
  EXPECT_EQ(answers[0].code + answers[1].code, 0);
  EXPECT_EQ(run_shard(1, 2, {"--grep", "Nothing"}).code, 3);
  EXPECT_EQ(run_shard(2, 2, {"--grep", "Nothing"}).code, 3);
}

TEST_F(GoShards, AreEvenInTimeByAnyReport) {
  write_tests("ABCDE");
  box.write("times.xml", R"(<testsuite name="example.com/p">
    <testcase name="TestA" time="1"/><testcase name="TestB" time="1"/>
    <testcase name="TestC" time="9"/><testcase name="TestD" time="1"/>
    <testcase name="TestGone" time="99"/></testsuite>)");
  const Strings timed{"--timings", "times.xml"};
  EXPECT_THAT(names_in(run_shard(1, 2, timed)), ElementsAre("TestC"));
  EXPECT_THAT(names_in(run_shard(2, 2, timed)), ElementsAre("TestA", "TestB", "TestD", "TestE"));

  run_shard(2, 2);
  EXPECT_THAT(merge().errors, HasSubstr("were split differently"));
  box.write("times.xml", "<testsuite/>");
  EXPECT_THAT(run_shard(1, 2, timed).errors, HasSubstr("so they are split by count"));
}

TEST_F(GoShards, MergingFailsUnlessEachIsThereOnce) {
  write_tests("ABC");
  run_shard(1, 3);
  run_shard(3, 3, {"--junit", "3.xml"});
  use_store("merged");
  const Answer lacking = assay({"import", "1.jsonl", "3.xml"});
  EXPECT_EQ(lacking.code, 2);
  EXPECT_THAT(lacking.errors, HasSubstr("a shard is missing: 2/3"));
  EXPECT_EQ(list().verdicts().at("TestA"), "-");
  EXPECT_THAT(assay({"import", "1.jsonl", "3.jsonl", "3.xml"}).errors,
              HasSubstr("shard 3/3 is given twice"));
  EXPECT_EQ(assay({"import", "--partial", "--json", "1.jsonl", "3.xml"}).totals(),
            "2 passed, 0 failed, 0 errored, 0 skipped");

  run_shard(2, 2);
  EXPECT_THAT(merge().errors, HasSubstr("not of one split"));
  write_tests("ABCD");
  run_shard(2, 3);
  EXPECT_THAT(assay({"import", "1.jsonl", "2.jsonl", "3.jsonl"}).errors,
              HasSubstr("give each the same revision"));
}

TEST_F(GoShards, ABuildErrorFailsEveryTestOnce) {
  write_package("", "func TestA(t *testing.T) { missing() }\nfunc TestB(t *testing.T) {}");
  expect_shards_make_the_whole(2);
}

TEST_F(GoShards, WhatGoesByOneMachineIsRefused) {
  write_tests("AB");
  for (const char* option : {"--failed", "--affected", "--min-coverage=1", "--timings=none"}) {
    const Answer answer = run_shard(1, 2, {option});
    EXPECT_EQ(answer.code, 2) << option;
    EXPECT_THAT(answer.errors, HasSubstr(split(option, '=')[0])) << option;
  }
  EXPECT_THAT(run({"--timings", "a"}).errors, HasSubstr("add --shard"));
  environment["SLURM_ARRAY_TASK_ID"] = environment["SLURM_ARRAY_TASK_COUNT"] = "2";
  environment["SLURM_ARRAY_TASK_MIN"] = "1";
  EXPECT_THAT(names_in(run({"--shard", "auto"})), ElementsAre("TestB"));
}

TEST_F(GoShards, SinceARevisionEachAffectedTestRunsOnce) {
  write_tests("AB");
  box.write("q/q_test.go", "package q\nimport \"testing\"\nfunc TestQ(t *testing.T) {}\n");
  box.write(".gitignore", "*.jsonl\n.stores\n");
  commit();
  write_tests("ABCD");
  const auto sizes = expect_shards_make_the_whole(2, {"--since", "HEAD"});
  EXPECT_EQ(sizes[0] + sizes[1], 4);
}

TEST_F(GoShards, OfDifferentCodeOrChangesDoNotMerge) {
  write_tests("AB");
  box.write("p.go", "package p\n");
  box.write(".gitignore", "*.jsonl\n");
  commit();
  run_shard(1, 2);
  box.write("p.go", "package p // edited\n");
  run_shard(2, 2);
  EXPECT_THAT(merge().errors, HasSubstr("shards 1/2 and 2/2 ran different code"));
  run_shard(1, 2);
  EXPECT_EQ(merge().code, 0);

  commit();
  run_shard(1, 2, {"--since", "HEAD"});
  for (const Strings& other : {Strings(), Strings{"--since", "HEAD~"}}) {
    run_shard(2, 2, other);
    EXPECT_THAT(merge().errors, HasSubstr("were split differently"));
  }
  commit();
  run_shard(2, 2, {"--since", "HEAD~"});
  EXPECT_EQ(merge().code, 0) << "another commit of the same tree, and no test is affected";
}

TEST_F(GoShards, ASelectionThatMatchedNothingIsNoPassOnceMerged) {
  write_tests("AB");
  for (const Strings& selection :
       {Strings{"--grep", "Nothing"}, Strings{"p_test.go", "--id", "go:.::TestGone"}}) {
    EXPECT_EQ(run_shard(1, 2, selection).code, 3);
    run_shard(2, 2, selection);
    EXPECT_EQ(merge().code, 3);
  }
}

using Annotations = GoTest;

TEST_F(Annotations, MarkEachFailureAndNoTestCanForgeOne) {
  write_package(R"("fmt")", R"(func TestA(t *testing.T) {
	t.Run("a, b: 100%", func(t *testing.T) {
		fmt.Println("::error::forged")
		t.Error("one\ntwo") }) })");
  EXPECT_THAT(assay({"run"}).output, Not(HasSubstr("::stop-commands::")));
  environment["GITHUB_ACTIONS"] = "true";
  environment["GITHUB_WORKSPACE"] = box.path();
  const std::string output = assay({"run"}).output;
  const auto parts = Regex(R"((?s)^::stop-commands::(\w+)\n(.*)\n::(\w+)::\n(.*)$)").find(output);
  ASSERT_TRUE(parts) << output;
  EXPECT_EQ(parts->at(1), parts->at(3));
  EXPECT_THAT(parts->at(2), HasSubstr("::error::forged"));
  EXPECT_THAT(
      split_lines(parts->at(4)),
      ElementsAre(AllOf(HasSubstr("::error file=p_test.go,line=8,title=FAIL example.com/p > "
                                  "TestA > a%2C b%3A 100%25::"),
                        HasSubstr("one%0A"))));

  const Answer lines = run();
  EXPECT_THAT(lines.lines("summary"), Not(IsEmpty()));
  EXPECT_THAT(lines.errors, HasSubstr("\n::error file=p_test.go,line=8,"));
}

}  // namespace
}  // namespace assay::test
