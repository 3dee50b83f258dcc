#include <gmock/gmock.h>

#include "support/coverage.hpp"

namespace assay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const Strings calc_and_shop{"TestAdd",    "TestArea", "TestFirst", "TestName",
                            "TestSecond", "TestSign", "TestTotal"};

class GoAffected : public GoTest {
 protected:
  GoAffected() { box.copy("tests/fixtures/reach"); }

  [[nodiscard]] Strings after(std::string_view file, std::string_view from,
                              std::string_view to) const {
    box.edit(file, from, to);
    return names_in(run({"--affected"}));
  }
};

TEST_F(GoAffected, WithoutCoverageItFollowsImports) {
  EXPECT_EQ(causes(run({"--affected", "--explain", "apart"})),
            (Verdicts{{"TestOne", "never-ran"}}));
  EXPECT_EQ(names_in(run({"--affected"})), calc_and_shop);
  const Answer idle = assay({"run", "--affected"});
  EXPECT_EQ(idle.code, 0);
  EXPECT_THAT(idle.output, HasSubstr("No test is affected"));
  EXPECT_EQ(after("calc/calc.go", "a + b", "b + a"), calc_and_shop);
  EXPECT_THAT(after("shop/shop.go", "price, 5", "5, price"), ElementsAre("TestName", "TestTotal"));
  EXPECT_THAT(after("apart/apart.go", "return 1", "return 2"), ElementsAre("TestOne"));
  const Answer again = run({"--affected", "--explain"});
  EXPECT_EQ(causes(again), (Verdicts{{"TestOne", "failed"}}));
  EXPECT_EQ(again.code, 1);
}

TEST_F(GoAffected, WithCoverageItFollowsFunctionsAndRenewsWhatItRuns) {
  run({"--per-test"});
  box.edit("calc/calc.go", "return a + b", "return a + b + Unused()");
  EXPECT_EQ(causes(run({"--affected", "--explain"})),
            (Verdicts{{"TestAdd", "Add"}, {"TestTotal", "Add"}}));
  EXPECT_THAT(after("calc/calc.go", "return 0", "return 1 - 1"),
              ElementsAre("TestAdd", "TestTotal"));
  EXPECT_THAT(after("calc/calc.go", "b.Size * b.Size", "b.Size * +b.Size"),
              ElementsAre("TestArea"));
  EXPECT_THAT(after("calc/calc.go", "{1, 2}", "{1, 2, 3}"), ElementsAre("TestFirst", "TestSecond"));
  EXPECT_THAT(after("calc/calc.go", "const Limit", "// A note.\nconst Limit"), IsEmpty());
  EXPECT_EQ(after("calc/calc.go", "return true", "return !false"), calc_and_shop);
}

TEST_F(GoAffected, WhatCoverageCannotSeeFallsBackToImports) {
  run({"--per-test"});
  EXPECT_EQ(after("calc/calc.go", "= 10", "= 11"), calc_and_shop);
  EXPECT_EQ(after("calc/calc.go", "Size int", "Size, More int"), calc_and_shop);
  EXPECT_EQ(after("calc/calc.go", "Start = 1", "Start = 2"), calc_and_shop);
  EXPECT_EQ(after("calc/calc.go", "= prepare()", "= !prepare()"), calc_and_shop);
  EXPECT_EQ(
      after("calc/calc.go", "var Table", "func (Box) String() string { return \"\" }\nvar Table"),
      calc_and_shop);
  EXPECT_EQ(after("calc/motto.txt", "count", "more"), calc_and_shop);
  EXPECT_EQ(after("calc/calc_test.go", "t.Fail()", "t.FailNow()").size(), 5);
  EXPECT_EQ(after("go.mod", "1.22", "1.21").size(), 8);
  EXPECT_THAT(after("shop/testdata/name.txt", "shop", "stall"), Contains("TestName"));
}

TEST_F(GoAffected, AnOutdatedRecordVouchesForNothing) {
  run({"--per-test"});
  box.edit("calc/calc.go", "return a + b", "return a + b + Unused()");
  run();
  box.edit("calc/calc.go", "return 0", "return 1");
  EXPECT_EQ(run({"--affected"}).totals(), "5 passed, 2 failed, 0 errored, 0 skipped");
}

TEST_F(GoAffected, AProgramThatATestStartsAndTestMainCount) {
  box.write("calc/self_test.go", R"(package calc
    import ("os"; "os/exec"; "testing")
    func TestChild(t *testing.T) {
      if os.Getenv("CHILD") != "" { os.Exit(Unused()) }
      child := exec.Command(os.Args[0], "-test.run=TestChild")
      child.Env = []string{"CHILD=1"}
      check(t, child.Run() == nil)
    })");
  box.write("apart/main_test.go", R"(package apart
    import "testing"
    func TestMain(m *testing.M) { m.Run(); tearDown() })");
  box.edit("apart/apart.go", "func One", "func tearDown() { _ = 1 }\nfunc One");
  EXPECT_EQ(run({"--per-test"}).code, 0);
  EXPECT_THAT(after("apart/apart.go", "_ = 1", "_ = 2"), ElementsAre("TestOne"));
  box.edit("calc/calc.go", "return 0", "return 1");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"TestChild", "failed"}}));
}

TEST_F(GoAffected, WhatTestMainBuildsOrStartsCounts) {
  box.write("tool/main.go", "package main\nfunc main() { print(1) }\n");
  box.write("apart/main_test.go", R"(package apart
    import ("os"; "os/exec"; "testing")
    func TestMain(m *testing.M) {
      if os.Getenv("CHILD") != "" { serve(); return }
      child := exec.Command(os.Args[0])
      child.Env = []string{"CHILD=1"}
      if child.Run() != nil || exec.Command("go", "run", "../tool").Run() != nil { os.Exit(1) }
      m.Run()
    })");
  box.edit("apart/apart.go", "func One", "func serve() { _ = 1 }\nfunc One");
  EXPECT_EQ(run({"--per-test"}).code, 0);
  EXPECT_THAT(after("apart/apart.go", "_ = 1", "_ = 2"), ElementsAre("TestOne"));
  EXPECT_THAT(after("tool/main.go", "print(1)", "print(2)"), ElementsAre("TestOne"));
}

TEST_F(GoAffected, FoldersThatTestsListAndFilesThatCodeNamesCount) {
  box.write("steps/1.sql", "");
  box.write("apart/page.html", "one");
  box.write("apart/page.go", "package apart\nimport \"os\"\nvar _, _ = os.ReadFile(\"page.html\")");
  box.write("calc/steps_test.go", R"(package calc
    import ("os"; "testing")
    func TestSteps(t *testing.T) { os.ReadDir("." + "./steps") })");
  run({"--jobs", "1"});
  EXPECT_THAT(after("apart/page.html", "one", "two"), ElementsAre("TestOne"));
  box.write("steps/more/2.sql", "");
  EXPECT_THAT(names_in(run({"--affected"})), Contains("TestSteps"));
  box.write("apart/junit.xml", "");
  EXPECT_EQ(names_in(run({"--affected"})).size(), 9) << "a test may have looked for it";
  box.write("apart/junit.xml", "<testsuites/>");
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
}

TEST_F(GoAffected, AFixtureThatComesDuringARunIsNotTakenForOutput) {
  box.write("apart/copy_test.go", R"(package apart
    import ("os/exec"; "testing")
    func TestCopies(t *testing.T) {
      exec.Command("cp", "-n", "testdata/1.txt", "testdata/2.txt").Run()
    })");
  box.write("apart/testdata/1.txt", "");
  run();
  EXPECT_THAT(names_in(run({"--affected"})), Contains("TestCopies"));
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
}

TEST_F(GoAffected, ANewPackageWithNoTestsCountsAgainstTheMinimum) {
  run({"--per-test"});
  box.write("fresh/fresh.go", "package fresh\nfunc F() { _ = 1 }\n");
  run({"--affected", "--coverage"});
  EXPECT_EQ(shares(coverage())["fresh/fresh.go"], "0/1");
}

TEST_F(GoAffected, SinceLooksIntoSubmodulesAndAtJoinedPaths) {
  box.write("steps/1.sql", "one");
  box.write("apart/steps_test.go", R"(package apart
    import "path/filepath"
    var steps = filepath.Join("..", "steps"))");
  for (const char* folder : {"calc", "."}) {
    git({"-C", folder, "init", "-q"});
    git({"-C", folder, "add", "."});
    git({"-C", folder, "commit", "-qm", "first"});
  }
  box.edit("calc/calc.go", "a + b", "b + a");
  EXPECT_THAT(names_in(run({"--since", "HEAD"})), testing::IsSupersetOf(calc_and_shop));
  box.remove(".assay");
  box.edit("steps/1.sql", "one", "two");
  EXPECT_THAT(names_in(run({"--since", "HEAD"})), Contains("TestOne"));
}

TEST_F(GoAffected, AnEditThatBreaksTheBuildIsNoPassThoughNoTestRanIt) {
  run({"--per-test"});
  box.edit("calc/calc.go", "return 0", "return nothing");
  for (int time = 0; time < 2; ++time) {
    const Answer answer = run({"--affected"});
    EXPECT_EQ(answer.code, 1);
    EXPECT_THAT(answer.output, HasSubstr("undefined: nothing"));
  }
  box.edit("calc/calc.go", "nothing", "0");
  EXPECT_EQ(run({"--affected"}).code, 0);
  EXPECT_THAT(list().output, Not(HasSubstr("errored")));
}

TEST_F(GoAffected, SinceTakesTheChangesFromGit) {
  EXPECT_THAT(run({"--since", "HEAD"}).errors, HasSubstr("git"));
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-qm", "first"});
  EXPECT_THAT(names_in(run({"--since", "HEAD"})), IsEmpty());
  box.edit("calc/calc.go", "a + b", "b + a");
  git({"commit", "-qam", "second"});
  box.remove(".assay");
  EXPECT_EQ(names_in(run({"--since", "HEAD~"})), calc_and_shop);
  run({"--per-test"});
  EXPECT_THAT(names_in(run({"--since", "HEAD~"})), ElementsAre("TestAdd", "TestTotal"));
  box.write("apart/new.go", "package apart\n");
  EXPECT_THAT(names_in(run({"--since", "HEAD"})), ElementsAre("TestOne"));
  for (const char* revision : {"--since=nowhere", "--since=--output=x"}) {
    EXPECT_EQ(run({revision}).code, 2);
  }
}

}  // namespace
}  // namespace assay::test
