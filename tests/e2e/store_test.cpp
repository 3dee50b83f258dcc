#include <gmock/gmock.h>
#include <csignal>
#include <deque>
#include <random>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class State : public GoTest {
 protected:
  State() { box.copy("examples/go"); }

  const char* all_passed = "10 passed, 0 failed, 0 errored, 0 skipped";
};

TEST_F(State, VerdictsDurationsAndHistorySurviveRestarts) {
  environment["ASSAY_STATE_DIR"] = "elsewhere";
  run();
  box.edit("cart/cart.go", "499", "500");
  const Answer failing = run({"cart"});
  const Answer listed = list({"--history"});
  const char* name = "TestTotal > one item + shipping";
  EXPECT_EQ(listed.verdicts().at(name), "failed");
  EXPECT_EQ(listed.verdicts().at("FuzzRoundTrip > seed#1"), "passed");
  EXPECT_EQ(listed[name]["durationMs"].number(), failing[name]["durationMs"].number());
  EXPECT_EQ(listed[name]["history"].items().at(0)["verdict"].text(), "passed");
  EXPECT_THAT(assay({"list", "--history"}).output, HasSubstr("one item + shipping  failed  [.F]"));
  EXPECT_TRUE(box.exists("elsewhere/store.db") && !box.exists(".assay"));
}

TEST_F(State, ARemovedPackageIsForgottenWithItsBinary) {
  run();
  box.remove("cart");
  EXPECT_FALSE(list().verdicts().contains("TestTotal"));
  EXPECT_EQ(expand_pattern(box.path(), ".assay/builds/*").size(), 1);
}

TEST_F(State, ACopiedWorkspaceDoesNotRunTheOriginalsBinaries) {
  run();
  const Sandbox copy;
  ASSERT_EQ(other({"cp", "-a", box.path() + "/.", copy.path()}).code, 0);
  EXPECT_EQ(list({"-C", copy.path()}).verdicts().at("TestTotal"), "passed");
  copy.edit_covertly("cart/cart.go", "499", "500");
  EXPECT_EQ(run({"-C", copy.path()}).code, 1);
}

TEST_F(State, SeveralProcessesShareAWorkspace) {
  for (const char* round : {"from nothing", "with kept binaries"}) {
    std::deque<Child> runs;
    for (int count = 0; count < 4; ++count) {
      runs.emplace_back(command({"run", "--json"}));
    }
    for (Child& each : runs) {
      const Answer answer{each.wait()};
      EXPECT_EQ(answer.totals(), all_passed) << round;
      EXPECT_EQ(answer.errors, "") << round;
    }
  }
  EXPECT_EQ(list({"--history"})["TestTotal"]["history"].items().size(), 8);
}

TEST_F(State, ADamagedStoreIsReportedKeptAndFailsNoRun) {
  const std::string garbage(8192, 'x');
  box.write(".assay/store.db", garbage);
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), all_passed);
  EXPECT_EQ(answer.code, 0);
  EXPECT_THAT(answer.errors, HasSubstr("store.db"));
  EXPECT_THAT(list().errors, HasSubstr("store.db"));
  EXPECT_EQ(assay({"doctor"}).code, 2);
  EXPECT_EQ(box.read(".assay/store.db"), garbage);
}

TEST_F(State, AnUnwritableStateFolderFailsNoRunAndLeavesNothingBehind) {
  const Sandbox temporary;
  environment["ASSAY_STATE_DIR"] = "go.mod/state";
  environment["TMPDIR"] = temporary.path();
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), all_passed);
  EXPECT_THAT(answer.errors, HasSubstr("not remembered"));
  environment["GOFLAGS"] = "-benchtime=1x";
  EXPECT_EQ(assay({"bench"}).code, 0);
  EXPECT_TRUE(list_folder(temporary.path()).empty());
}

using KilledState = GoFixtureTest;

TEST_F(KilledState, TheStoreIsWholeAfterEachKill) {
  run({"twins"});
  std::mt19937 random(1);
  for (int kill = 0; kill < (is_full_run() ? 60 : 6); ++kill) {
    Child assay(command({"run", "many"}));
    assay.await_output(fmt::format("case_{} ", random() % 16'000));
    assay.signal(SIGKILL);
    assay.wait();
    ASSERT_EQ(this->assay({"doctor"}).code, 0);
  }
  EXPECT_EQ(list({"twins"}).verdicts().at("TestA@2"), "failed");
  EXPECT_EQ(run({"many"}).totals(), "15998 passed, 2 failed, 0 errored, 0 skipped");
}

}  // namespace
}  // namespace assay::test
