#include <gmock/gmock.h>
#include <csignal>
#include <deque>
#include <random>
#include <thread>

#include "support/faults.hpp"
#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class State : public Faulty<GoTest> {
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

TEST_F(State, TwoRunsAndAServerShareAWorkspace) {
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  std::array runs{Child(command({"run", "--json"})), Child(command({"run", "--json"}))};
  EXPECT_EQ(client.request("assay/run", JsonObject().number("run", 1))["passed"].integer(), 10);
  for (Child& each : runs) {
    const Answer answer{each.wait()};
    EXPECT_EQ(answer.totals(), all_passed);
    EXPECT_EQ(answer.errors, "");
  }
  client.await([&] { return client.verdicts().at("TestTotal") == "passed"; });
  EXPECT_EQ(client.server.wait().errors, "");
  for (const Json& node : list({"--history"}).lines("node")) {
    EXPECT_EQ(node["history"].items().size(),
              is_one_of(node["kind"].text(), {"test", "fuzz"}) ? 3 : 0)
        << node.dump();
  }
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

/// A package with as many subtests as is asked for, of which one fails.
class FilledState : public Faulty<GoTest> {
 protected:
  /// With this many, the store's log is folded into the store at the end of a run.
  static constexpr int k_many = 3000;
  static constexpr std::size_t k_page_size = 4096;

  void write_cases(int count, int failing = 1) const {
    write_package(R"("fmt")", fmt::format(R"(func TestCases(t *testing.T) {{
      for i := range {} {{ t.Run(fmt.Sprint(i), func(t *testing.T) {{ if i == {} {{ t.Fail() }} }}) }}
    }})",
                                          count, failing));
  }

  static std::string totals_for(int count) {
    return fmt::format("{} passed, 1 failed, 0 errored, 0 skipped", count - 1);
  }

  /// The bytes of a store that has no log beside it.
  [[nodiscard]] std::string fill() const {
    write_cases(k_many);
    EXPECT_EQ(run().totals(), totals_for(k_many));
    EXPECT_FALSE(box.exists(".assay/store.db-wal"));
    return box.read(".assay/store.db");
  }
};

TEST_F(FilledState, AReadOnlyStoreIsReadReportedAndFailsNoRun) {
  for (const int count : {3, k_many}) {
    write_cases(count);
    run();
    ASSERT_EQ(box.exists(".assay/store.db-wal"), count == 3);
    const std::string before = box.read(".assay/store.db");
    ASSERT_EQ(other({"chmod", "-R", "a-w", ".assay"}).code, 0);
    EXPECT_EQ(assay_unprivileged({"list", "--json"}).verdicts()["TestCases > 1"], "failed")
        << count;
    write_cases(count, count);
    const Answer answer = assay_unprivileged({"run", "--json", "--failed"});
    EXPECT_EQ(answer.totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
    EXPECT_EQ(answer.code, 0);
    EXPECT_THAT(answer.errors, HasSubstr("readonly"));
    EXPECT_TRUE(box.read(".assay/store.db") == before);
    ASSERT_EQ(other({"chmod", "-R", "u+w", ".assay"}).code, 0);
  }
}

TEST_F(FilledState, AStoreFromANewerVersionIsReportedLeftAloneAndFailsNoRun) {
  std::string bytes = fill();
  // The low byte of `user_version`, in SQLite's header.
  bytes.at(63) = 99;
  box.write(".assay/store.db", bytes);
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), totals_for(k_many));
  EXPECT_THAT(answer.errors, HasSubstr("a newer assay wrote it, in format 99"));
  EXPECT_THAT(list().errors, HasSubstr("a newer assay"));
  EXPECT_TRUE(box.read(".assay/store.db") == bytes);
  EXPECT_FALSE(box.exists(".assay/store.db-wal"));
}

TEST_F(FilledState, DamageToAnyPageChangesNoVerdictAndDoctorFindsIt) {
  const std::string whole = fill();
  std::mt19937 random(1);
  int found = 0;
  const int rounds = is_full_run() ? 60 : 3;
  for (int round = 0; round < rounds; ++round) {
    std::string bytes = whole;
    const std::size_t start = random() % (whole.size() / k_page_size) * k_page_size;
    std::generate_n(&bytes.at(start), k_page_size, [&] { return static_cast<char>(random()); });
    bytes.resize(round % 3 == 2 ? start + 1 : bytes.size());
    box.remove(".assay/store.db-wal");
    box.write(".assay/store.db", bytes);
    found += assay({"doctor"}).code == 2 ? 1 : 0;
    EXPECT_EQ(run().totals(), totals_for(k_many)) << "at byte " << start;
    EXPECT_GE(box.read(".assay/store.db").size(), bytes.size());
  }
  // A page that is not in use can be damaged unnoticed.
  EXPECT_GT(found, rounds / 2);
}

using KilledState = FilledState;

// The moments are spread over the length of a whole run, which alternately has to make its store,
// to build, and only to run.
TEST_F(KilledState, TheStoreIsWholeAndTrueAfterEachKill) {
  constexpr int k_count = 1000;
  const Sandbox elsewhere;
  box.write("other/other_test.go",
            "package other\nimport \"testing\"\nfunc TestKept(t *testing.T) { t.Fail() }\n");
  int failing = 0;
  const auto start = [&](int round) {
    if (round % 3 == 1 || round == 0) {
      write_cases(k_count, ++failing);
    }
    if (round % 3 == 0) {
      elsewhere.remove("state");
    }
    environment["ASSAY_STATE_DIR"] = round % 3 == 0 ? elsewhere.path("state") : box.path(".assay");
    return under({"sh", "-c", R"(exec "$@" >/dev/null)", "sh"}, {"run", "p_test.go"});
  };
  write_cases(k_count);
  ASSERT_EQ(run({"other"}).code, 1);
  std::array<Duration, 3> lengths{};
  for (int round = 0; Duration & length : lengths) {
    const auto since = Clock::now();
    ASSERT_EQ(Child(start(round++)).wait().code, 1);
    length = Clock::now() - since;
  }
  std::mt19937 random(1);
  for (int round = 0, kills = 0; kills < (is_full_run() ? 200 : 6); ++round) {
    Child victim(start(round));
    std::this_thread::sleep_for(lengths.at(round % 3) * (random() % 1000) / 1000);
    victim.signal(SIGKILL);
    kills += victim.wait().code == 128 + SIGKILL ? 1 : 0;
    expect_nothing_running();
    const Answer doctor = assay({"doctor"});
    ASSERT_EQ(doctor.code, 0) << "round " << round << "\n" << doctor.output;
    Verdicts verdicts = list().verdicts();
    ASSERT_EQ(verdicts["TestKept"], round % 3 == 0 ? "-" : "failed") << "round " << round;
    ASSERT_TRUE(round % 3 == 0 || verdicts.size() > k_count) << "round " << round;
    for (int number = 0; number < k_count; ++number) {
      const std::string& verdict = verdicts[fmt::format("TestCases > {}", number)];
      ASSERT_NE(verdict, number == failing ? "passed" : "failed") << "round " << round;
      ASSERT_TRUE(round % 3 == 0 || verdict.starts_with("passed") || verdict.starts_with("failed"))
          << "round " << round << " has lost a verdict: " << verdict;
    }
  }
  environment.erase("ASSAY_STATE_DIR");
  const Answer last = run({"p_test.go"});
  EXPECT_EQ(last.totals(), totals_for(k_count));
  EXPECT_EQ(last.verdicts().at(fmt::format("TestCases > {}", failing)), "failed");
}

}  // namespace
}  // namespace assay::test
