// Subtests whose verdicts depend on their siblings and their parents.
#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

using GoSubtests = GoTest;

TEST_F(GoSubtests, ThoseThatPassedRunAgainForTheOnesAfterThem) {
  write_package(R"("os")", R"(func TestRetry(t *testing.T) {
    ready := false
    t.Run("set-up", func(t *testing.T) { ready = true })
    t.Run("check", func(t *testing.T) { if ready { t.Fatal() } })
  }
  func TestResume(t *testing.T) {
    ready := false
    t.Run("set-up", func(t *testing.T) { ready = true })
    t.Run("crash", func(t *testing.T) { os.Exit(3) })
    t.Run("use", func(t *testing.T) { if !ready { t.Fatal() } })
  })");
  const Verdicts verdicts = run({"--retries", "1"}).verdicts();
  EXPECT_EQ(verdicts.at("TestRetry > check"), "failed");
  EXPECT_EQ(verdicts.at("TestResume > use"), "passed");
}

TEST_F(GoSubtests, ALineSelectsEveryNumberedNameThatItMayHave) {
  write_package("", R"(func helper(t *testing.T) { t.Run("x", func(t *testing.T) {}) }
  func TestHelper(t *testing.T) {
    helper(t)
    t.Run("x", func(t *testing.T) { t.Fatal() }) // after a helper
    t.Run("y", func(t *testing.T) {})
  }
  func TestLoop(t *testing.T) {
    for pass := range 2 {
      t.Run("x", func(t *testing.T) { if pass == 1 { t.Fatal() } }) // in a loop
    }
  }
  func TestBranch(t *testing.T) {
    if testing.Short() {
      t.Run("x", func(t *testing.T) {}) // never reached
    }
    t.Run("x", func(t *testing.T) { t.Fatal() })
  })");
  EXPECT_EQ(run({box.place_of("p_test.go", "after a helper")}).verdicts(),
            (Verdicts{{"TestHelper", "failed"},
                      {"TestHelper > x", "passed"},
                      {"TestHelper > x#01", "failed"}}));
  EXPECT_EQ(run({box.place_of("p_test.go", "in a loop")}).totals(),
            "1 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({box.place_of("p_test.go", "never reached")}).code, 1);
  EXPECT_TRUE(list()["TestBranch > x"]["line"].is_null());
}

TEST_F(GoSubtests, OneWhoseParentSkipsIsSkipped) {
  write_package("", R"(func TestA(t *testing.T) {
    t.Skip("not today")
    t.Run("x", func(t *testing.T) {})
  })");
  const Answer answer = run({box.place_of("p_test.go", "t.Run")});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestA", "skipped"}, {"TestA > x", "skipped"}}));
  EXPECT_THAT(answer["TestA > x"]["message"].text(), HasSubstr("not today"));
}

TEST_F(GoSubtests, AFailedOneThatWasRenamedIsDroppedByRerunning) {
  write_package(
      "",
      R"(func TestA(t *testing.T) { t.Run(t.Name() + "Old", func(t *testing.T) { t.Fatal() }) })");
  run();
  box.edit("p_test.go", R"("Old", func(t *testing.T) { t.Fatal() })",
           R"("New", func(t *testing.T) {})");
  EXPECT_EQ(run({"--failed"}).verdicts(),
            (Verdicts{{"TestA", "passed"}, {"TestA > TestANew", "passed"}}));
  EXPECT_EQ(list().verdicts().count("TestA > TestAOld"), 0);
}

TEST_F(GoSubtests, ALateGoroutineAndAnExamplesPanicBlameNoBystander) {
  write_package(R"("fmt")", R"(var late func()
  func TestLate(t *testing.T) { late = func() { t.Error("late") } }
  func TestInnocent(t *testing.T) { if late != nil { go late(); select {} } }
  func Example() { fmt.Println("a"); panic("boom")
    // Output: a
  })");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestLate", "passed"},
                                         {"TestInnocent", "passed"},
                                         {"Example", "errored:crash"},
                                         {"(project)", "errored:crash"}}));
  EXPECT_THAT(answer["(project)"]["message"].text(), HasSubstr("after TestLate has completed"));
  EXPECT_THAT(answer["Example"]["message"].text(), HasSubstr("boom"));
}

}  // namespace
}  // namespace assay::test
