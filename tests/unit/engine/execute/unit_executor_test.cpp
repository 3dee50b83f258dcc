#include <random>

#include "unit/engine/scripted.hpp"

namespace assay::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Execution : public ScriptedTest {};

TEST_F(Execution, TestsShareOneProcess) {
  script.tests = {"pass1", "fail", "pass2"};
  EXPECT_EQ(run(), (Verdicts{{"pass1", "passed"}, {"fail", "failed"}, {"pass2", "passed"}}));
  EXPECT_THAT(script.launches, ElementsAre("pass1 fail pass2"));
  EXPECT_TRUE(script.batches.front().everything);
}

TEST_F(Execution, ACrashOrAnExitCostsOneTestAndNoneRunsTwice) {
  script.tests = {"pass1", "crash", "fail", "exit", "pass2"};
  EXPECT_EQ(run(), (Verdicts{{"pass1", "passed"},
                             {"crash", "errored:crash"},
                             {"fail", "failed"},
                             {"exit", "errored:crash"},
                             {"pass2", "passed"}}));
  EXPECT_THAT(script.launches,
              ElementsAre("pass1 crash fail exit pass2", "fail exit pass2", "pass2"));
  EXPECT_THAT(results["crash"].message, HasSubstr("SIGSEGV"));
}

TEST_F(Execution, AHangCostsOneTest) {
  script.tests = {"hang", "pass"};
  options.timeout = 1s;
  EXPECT_EQ(run(), (Verdicts{{"hang", "errored:timeout"}, {"pass", "passed"}}));
}

TEST_F(Execution, WhereReportsComeLateOnlyATestThatCrashesAloneIsBlamed) {
  script.tests = {"pass1", "pass2", "fail", "crash", "pass3", "pass4"};
  script.traits.reports_late = script.is_buffered = true;
  EXPECT_EQ(run(), (Verdicts{{"pass1", "passed"},
                             {"pass2", "passed"},
                             {"fail", "failed"},
                             {"crash", "errored:crash"},
                             {"pass3", "passed"},
                             {"pass4", "passed"}}));
  EXPECT_THAT(script.launches, testing::Contains("crash"));
}

TEST_F(Execution, ATestThatIsNeverMentionedIsNoPass) {
  script.tests = {"omit", "pass"};
  EXPECT_EQ(run(), (Verdicts{{"omit", "errored:not-run"}, {"pass", "passed"}}));
}

TEST_F(Execution, AnEndThatIsNotReportedIsTheProgramsFault) {
  script.tests = {"pass"};
  script.ending = "";
  EXPECT_EQ(run(), (Verdicts{{"pass", "passed"}, {"project", "errored:crash"}}));
}

TEST_F(Execution, OnlyAFailureExplainsABadExit) {
  script.tests = {"pass"};
  script.ending = "echo done; exit 1";
  EXPECT_EQ(run(), (Verdicts{{"pass", "passed"}, {"project", "errored:crash"}}));

  script.tests = {"fail"};
  script.ending = "echo done; exit 7";
  EXPECT_EQ(run(), (Verdicts{{"fail", "failed"}, {"project", "errored:crash"}}));
  script.traits.failure_exit = Traits::FailureExit::any_code;
  EXPECT_EQ(run(), (Verdicts{{"fail", "failed"}}));
  script.ending = "echo done; kill -ABRT $$";
  EXPECT_EQ(run(), (Verdicts{{"fail", "failed"}, {"project", "errored:crash"}}));
}

TEST_F(Execution, AStrangersFailureIsNobodysAndARepeatsIsTheProgramsFault) {
  script.tests = {"stranger"};
  EXPECT_EQ(run(), (Verdicts{{"stranger", "passed"}}));
  script.tests = {"twice"};
  EXPECT_EQ(run(), (Verdicts{{"twice", "passed"}, {"project", "errored:crash"}}));
  EXPECT_THAT(results["project"].message, HasSubstr("twice failed"));
}

TEST_F(Execution, ARetryRunsOnlyWhatFailedAndKeepsEachFailure) {
  script.tests = {"flaky", "pass", "fail", "crash"};
  options.retries = 2;
  EXPECT_EQ(
      run(),
      (Verdicts{
          {"flaky", "flaky"}, {"pass", "passed"}, {"fail", "failed"}, {"crash", "errored:crash"}}));
  EXPECT_EQ(results["flaky"].earlier_failures.size(), 1U);
  EXPECT_EQ(results["fail"].earlier_failures.size(), 2U);
  EXPECT_EQ(std::ranges::count_if(script.launches,
                                  [](const std::string& each) { return contains(each, "pass"); }),
            1);
}

TEST_F(Execution, ACancelledRunErrsWhatIsLeftAndStoresNothingOfIt) {
  script.tests = {"pass1", "hang", "pass2"};
  cancels_at = "hang";
  EXPECT_EQ(
      run(),
      (Verdicts{{"pass1", "passed"}, {"hang", "errored:not-run"}, {"pass2", "errored:not-run"}}));
  EXPECT_TRUE(outcome->interrupted);
  selection.failed = true;
  EXPECT_EQ(run(), Verdicts());
}

TEST_F(Execution, FailFastStopsAtTheFirstFailure) {
  script.tests = {"fail", "hang"};
  options.fail_fast = true;
  EXPECT_EQ(run(), (Verdicts{{"fail", "failed"}, {"hang", "errored:not-run"}}));
  EXPECT_FALSE(outcome->interrupted);
}

TEST_F(Execution, ASeedReachesOnlyAFrameworkThatCanShuffle) {
  script.tests = {"pass1", "pass2"};
  options.shuffle = {.seed = 7};
  EXPECT_EQ(run(), (Verdicts{{"pass1", "passed"}, {"pass2", "passed"}}));
  EXPECT_EQ(script.batches.back().seed, std::nullopt);
  script.traits.can_shuffle = true;
  run();
  EXPECT_EQ(script.batches.back().seed, 7);
}

TEST_F(Execution, InAnyMixEachTestGetsExactlyTheOneVerdictThatItDeserves) {
  const Verdicts deserved{{"pass", "passed"},
                          {"fail", "failed"},
                          {"crash", "errored:crash"},
                          {"exit", "errored:crash"},
                          {"omit", "errored:not-run"}};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): it is to be repeatable.
  for (int round = 0; round < 40; ++round) {
    Verdicts expected;
    script.tests.clear();
    for (auto count = 1 + random() % 7; count > 0; --count) {
      const auto& [kind, verdict] =
          *std::next(deserved.begin(), static_cast<int>(random() % deserved.size()));
      script.tests.push_back(kind + std::to_string(count));
      expected[script.tests.back()] = verdict;
    }
    script.traits.reports_late = script.is_buffered = random() % 2 == 0;
    options.retries = static_cast<int>(random() % 2);
    EXPECT_EQ(run(), expected) << "round " << round << ": " << join(script.tests, " ");
    EXPECT_EQ(outcome->summary.total(), expected.size());
  }
}

}  // namespace
}  // namespace assay::test
