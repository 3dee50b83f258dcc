#include <gmock/gmock.h>
#include <csignal>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using GoFaults = GoFixtureTest;

TEST_F(GoFaults, EachCrashCostsOneTest) {
  box.write("assay.toml", "[go]\nflags = [\"-parallel=4\"]");
  const Answer answer = run({"crashes"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestFirstPanics", "errored:crash"},
                                         {"TestPassesEarly", "passed"},
                                         {"TestRows", "failed"},
                                         {"TestRows > before", "passed"},
                                         {"TestRows > panics", "errored:crash"},
                                         {"TestRows > exits", "errored:crash"},
                                         {"TestRows > after", "passed"},
                                         {"TestExitZero", "errored:crash"},
                                         {"TestRawExitZero", "errored:crash"},
                                         {"TestGoroutinePanics", "errored:crash"},
                                         {"TestKilled", "errored:crash"},
                                         {"TestTogether", "failed"},
                                         {"TestTogether > innocent", "passed"},
                                         {"TestTogether > guilty", "errored:crash"},
                                         {"TestPassesLate", "passed"},
                                         {"TestLastPanics", "errored:crash"}}));
  EXPECT_EQ(answer.code, 1);
  EXPECT_EQ(box.read("crashes/executions.log"), "before\nbefore\nbefore\nafter\n");

  const Json panics = answer["TestRows > panics"];
  EXPECT_EQ(panics["message"].text(), "panic: assignment to entry in nil map");
  EXPECT_EQ(place(panics), box.place_of("crashes/crashes_test.go", "// the panic"));
  EXPECT_THAT(panics["output"].text(), HasSubstr("goroutine "));
  EXPECT_EQ(answer["TestRows"]["output"].text(), "");
  EXPECT_THAT(answer["TestRows > exits"]["message"].text(), HasSubstr("exited with code 3"));
  EXPECT_THAT(answer["TestGoroutinePanics"]["message"].text(), HasSubstr("in the background"));
  EXPECT_THAT(answer["TestKilled"]["message"].text(), HasSubstr("SIGKILL"));
  EXPECT_EQ(answer["TestKilled"]["output"].text(), "last words\n");
}

TEST_F(GoFaults, ACrashThatNoTestCausesAloneIsThePackages) {
  box.write("assay.toml", "[go]\nflags = [\"-parallel=4\"]");
  const Answer answer = run({"collide"});
  EXPECT_EQ(
      answer.verdicts(),
      (Verdicts{{"(project)", "errored:crash"}, {"TestOne", "passed"}, {"TestOther", "passed"}}));
  EXPECT_EQ(answer.code, 1);
}

TEST_F(GoFaults, ATimeoutStopsOnlyItsTestAndShowsWhereItHung) {
  const Answer answer = run({"hangs", "--timeout", "1s"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestBefore", "passed"},
                                         {"TestRows", "failed"},
                                         {"TestRows > blocks", "errored:timeout"},
                                         {"TestRows > after", "passed"},
                                         {"TestParallelSleeps", "errored:timeout"},
                                         {"TestParallelQuick", "passed"},
                                         {"TestAfter", "passed"}}));
  const char* file = "hangs/hangs_test.go";
  EXPECT_EQ(place(answer["TestRows > blocks"]), box.place_of(file, "// blocks here"));
  EXPECT_EQ(place(answer["TestParallelSleeps"]), box.place_of(file, "// sleeps here"));
  EXPECT_THAT(
      answer["TestRows > blocks"]["output"].text(),
      AllOf(HasSubstr("about to block"), HasSubstr("[chan receive]"), Not(HasSubstr("bgsweep"))));
}

TEST_F(GoFaults, TestMainCannotForgeAVerdict) {
  for (const auto& [package, verdicts] : std::initializer_list<std::pair<const char*, Verdicts>>{
           {"mains/initpanic",
            {{"(project)", "errored:crash"}, {"TestNeverStarted", "errored:not-run"}}},
           {"mains/discards", {{"TestFails", "failed"}}},
           {"mains/late", {{"(project)", "errored:crash"}, {"TestPasses", "passed"}}},
           {"mains/twice", {{"(project)", "errored:crash"}, {"TestFailsSecondTime", "passed"}}}}) {
    const Answer answer = run({package});
    EXPECT_EQ(answer.verdicts(), verdicts) << package;
    EXPECT_EQ(answer.code, 1) << package;
  }
  EXPECT_EQ(run({"mains/early"}).verdicts(), (Verdicts{{"TestNeverStarted", "skipped"}}));
  EXPECT_THAT(run({"mains/late"})["(project)"]["output"].text(), HasSubstr("leaked a connection"));
  EXPECT_EQ(list({"mains/late"}).verdicts().at("(project)"), "errored:crash");
  box.edit("mains/late/main_test.go", "Exit(1)", "Exit(0)");
  EXPECT_EQ(run({"--failed", "mains/late"}).code, 0);
  EXPECT_EQ(list({"mains/late"}).verdicts().at("(project)"), "passed");
}

TEST_F(GoFaults, APassAfterAFailureIsFlaky) {
  const Answer answer = run({"flaky", "--retries", "2"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestFailsOnce", "flaky"},
                                         {"TestCrashesOnce", "flaky"},
                                         {"TestAlwaysFails", "failed"},
                                         {"TestFailsThenSkips", "failed"},
                                         {"TestSteps", "flaky"},
                                         {"TestSteps > steady", "passed"},
                                         {"TestSteps > unsteady", "flaky"},
                                         {"TestSteps > only after a pass", "passed"}}));
  EXPECT_EQ(answer["TestAlwaysFails"]["message"].text(), "try 3");
  EXPECT_EQ(answer["TestFailsOnce"]["message"].text(), "first try");
  EXPECT_EQ(box.read("flaky/steady.tries"), "xx");
  box.remove("flaky/unsteady.tries");
  const Answer row = run({"--retries", "1", "--grep", "unsteady"});
  EXPECT_EQ(row.verdicts().at("TestSteps > unsteady"), "flaky");
  EXPECT_EQ(row.code, 0);
}

TEST_F(GoFaults, FailFastAccountsForTheRestAndRemembersNoneOfIt) {
  const Answer answer = run({"flaky", "--fail-fast"});
  EXPECT_EQ(answer.totals(), "0 passed, 1 failed, 4 errored, 0 skipped");
  EXPECT_EQ(answer.verdicts().at("TestSteps"), "errored:not-run");
  EXPECT_FALSE(box.exists("flaky/crashes.tries"));
  EXPECT_EQ(list({"flaky"}).verdicts().at("TestSteps"), "-");
}

TEST_F(GoFaults, FailFastNeverPassesATestWhoseSubtestsItSuppressed) {
  box.write("assay.toml", "[go]\nflags = [\"-parallel=4\"]");
  write_package("", R"go(var failed = make(chan bool)
func TestA(t *testing.T) {
	t.Parallel()
	t.Run("x", func(t *testing.T) { t.Fail() })
	close(failed)
}
func TestB(t *testing.T) {
	t.Parallel()
	<-failed
	t.Run("y", func(t *testing.T) { t.Fail() })
})go");
  EXPECT_EQ(run({"--fail-fast", "p_test.go"}).verdicts().at("TestB"), "errored:not-run");
}

TEST_F(GoFaults, ATestThatAnothersFilterLetsThroughStillRunsInFull) {
  box.write("assay.toml", "[go]\nflags = [\"-parallel=4\"]");
  write_package(R"("os"; "sync"; "flag"; "strings")", R"go(func TestA(t *testing.T) {
	var both sync.WaitGroup
	together := !strings.Contains(flag.Lookup("test.run").Value.String(), "/")
	meet := func(t *testing.T) { both.Add(1); t.Parallel(); both.Done(); both.Wait() }
	t.Run("a/b", func(t *testing.T) { meet(t); if together { os.Exit(1) } })
	t.Run("a", func(t *testing.T) {
		if meet(t); together { select {} }
		t.Run("child", func(t *testing.T) { t.Fail() })
	})
})go");
  EXPECT_EQ(run({"p_test.go", "--timeout", "5s"}).verdicts().at("TestA > a > child"), "failed");
}

class GoStrays : public GoFixtureTest {
 protected:
  /// The test process and its daemon, which has its own session and ignores SIGTERM.
  [[nodiscard]] std::vector<pid_t> pids() const {
    await_file(box.path("strays/pids"));
    const std::string text = box.read("strays/pids");
    std::vector<pid_t> found;
    for (const auto word : split(trim(text), ' ')) {
      found.push_back(parse_int(word).value());
    }
    return found;
  }

  void expect_gone() const {
    for (const pid_t pid : pids()) {
      EXPECT_EQ(kill(pid, 0), -1);
    }
  }

  Strings hanging{"run", "--json", "strays", "--grep", "Hangs"};
};

TEST_F(GoStrays, OneThatATestLeavesIsReportedAndEnded) {
  const Answer answer = run({"strays", "--grep", "Leaves"});
  EXPECT_EQ(answer.code, 0);
  EXPECT_THAT(answer.errors,
              AllOf(HasSubstr("TestLeavesDaemon left a process"), HasSubstr("sleep 3600")));
  EXPECT_EQ(answer.lines("warning").size(), 1);
  expect_gone();
}

TEST_F(GoStrays, NoneOutlivesATimeout) {
  EXPECT_EQ(run({"strays", "--grep", "Hangs", "--timeout", "1s"}).code, 1);
  expect_gone();
}

TEST_F(GoStrays, NoneOutlivesACancellation) {
  for (const int signal : {SIGINT, SIGTERM}) {
    box.remove("strays/pids");
    Child assay(command(hanging));
    ASSERT_EQ(pids().size(), 2);
    assay.signal(signal);
    const Answer answer{assay.wait()};
    EXPECT_EQ(answer.code, 130);
    EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestHangsWithDaemon", "errored:not-run"}}));
    expect_gone();
  }
}

TEST_F(GoStrays, NoneOutlivesAKilledAssay) {
  Child assay(command(hanging));
  const auto started = pids();
  assay.signal(SIGKILL);
  EXPECT_EQ(assay.wait().code, 128 + SIGKILL);
  EXPECT_TRUE(await_end(started.at(0)));
  EXPECT_TRUE(await_end(started.at(1)));
}

TEST_F(GoStrays, NoneOutlivesTheReaderOfTheOutput) {
  Child assay(command({"run", "--json", "strays"}));
  assay.close_output();
  EXPECT_EQ(assay.wait().code, 130);
  expect_gone();
}

}  // namespace
}  // namespace assay::test
