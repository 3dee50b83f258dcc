// What assay does when the disk is full, its output has nowhere to go, or files cannot be opened.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include "support/faults.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Shortage : public Faulty<GoTest> {
 protected:
  Shortage() { box.copy("examples/go"); }

  /// With a shell's redirection.
  [[nodiscard]] Answer assay_with(const std::string& redirection, Strings arguments) const {
    return assay_under({"sh", "-c", R"(exec "$@" )" + redirection, "sh"}, std::move(arguments));
  }

  void write_talker() const {
    box.write("talk/talk_test.go", R"(package talk
      import ("fmt"; "strings"; "testing")
      func TestTalks(t *testing.T) { fmt.Println("first", strings.Repeat("x", 3<<20), "last"); t.Fail() })");
  }

  static void expect_excerpt_only(const Answer& answer) {
    const Json result = answer["TestTalks"];
    EXPECT_EQ(result["verdict"].text(), "failed");
    EXPECT_TRUE(result["output"].text().starts_with("first") &&
                result["output"].text().ends_with("last\n"));
    EXPECT_FALSE(result["outputFile"].exists());
  }

  const char* all_passed = "10 passed, 0 failed, 0 errored, 0 skipped";
};

TEST_F(Shortage, OutputThatIsLostIsAnErrorAndNeverAPass) {
  run();
  for (const Strings& arguments : {Strings{"run"}, Strings{"list", "--json"}, Strings{"watch"}}) {
    const Answer answer = assay_with(">/dev/full", arguments);
    EXPECT_EQ(answer.code, 2) << arguments[0];
    EXPECT_THAT(answer.errors, HasSubstr("cannot write to standard output: No space left"));
  }
  EXPECT_EQ(list().verdicts().at("TestTotal"), "passed");
}

TEST_F(Shortage, AClosedPipeEndsEachCommandQuietlyAndKeepsTheVerdicts) {
  run();
  for (const auto& [name, code] : {std::pair{"list", 0}, {"watch", 130}}) {
    Child assay(command({name}));
    assay.close_output();
    const Finished ended = assay.wait();
    EXPECT_EQ(ended.code, code) << name;
    EXPECT_EQ(ended.errors, "") << name;
  }
  EXPECT_EQ(list().verdicts().at("TestTotal"), "passed");
}

TEST_F(Shortage, APipeThatClosesDuringARunEndsItAndKeepsItsVerdicts) {
  box.write("slow/slow_test.go", R"(package slow
    import ("testing"; "time")
    func TestEnds(t *testing.T) { t.Fail() }
    func TestGoesOn(t *testing.T) { for range time.Tick(10e6) { t.Run("on", func(*testing.T) {}) } })");
  Child assay(command({"run", "--json", "slow"}));
  assay.await_output("TestGoesOn");
  // This also shows that the search for left-over processes finds one.
  EXPECT_THAT(running(), testing::Contains(testing::Pair(testing::_, HasSubstr("-test.v"))));
  assay.close_output();
  EXPECT_EQ(assay.wait().code, 130);
  EXPECT_THAT(list().verdicts().at("TestEnds"), testing::StartsWith("failed"));
}

TEST_F(Shortage, ClosedStandardDescriptorsDoNoHarm) {
  EXPECT_EQ(assay_with("<&- >&- 2>&-", {"run"}).code, 0);
  EXPECT_EQ(list().verdicts().at("TestTotal"), "passed");
}

TEST_F(Shortage, ALimitOnFileSizesCostsOnlyTheWholeOutput) {
  write_talker();
  run({"talk"});
  expect_excerpt_only(assay_under({"prlimit", "--fsize=2000000"}, {"run", "--json", "talk"}));
  EXPECT_TRUE(list_folder(box.path(".assay/output")).empty());
}

/// Each limit gives a whole run, or an error that names the cause.
TEST_F(Shortage, NoLimitOnOpenFilesLosesATest) {
  run();
  const Verdicts known = list().verdicts();
  std::set<int> codes;
  // With fewer, and what CTest leaves open, the loader cannot start a program.
  for (int limit = 7; limit <= 64; limit += is_full_run() ? 1 : 3) {
    SCOPED_TRACE(limit);
    const Strings limiter{"prlimit", fmt::format("--nofile={}:", limit)};
    const Answer listed = assay_under(limiter, {"list", "--json"});
    EXPECT_TRUE(listed.code == 0 ? listed.verdicts() == known
                                 : listed.code == 2 && contains(listed.errors, "ulimit -n"))
        << listed.errors;
    if (is_full_run()) {
      box.remove(".assay/builds");
    }
    const Answer answer = assay_under(limiter, {"run", "--json", "-j4"});
    codes.insert(answer.code);
    if (answer.code == 0) {
      EXPECT_EQ(answer.totals(), all_passed);
    } else {
      EXPECT_LE(answer.code, 2);
      EXPECT_THAT(answer.output + answer.errors, HasSubstr("ulimit -n"));
    }
    EXPECT_EQ(list().verdicts(), known);
  }
  EXPECT_THAT(codes, testing::IsSupersetOf({0, 2}));
}

TEST_F(Shortage, RunningOutOfDescriptorsLaterEndsAWatchAndLosesNothing) {
  Child watch(command({"watch"}));
  watch.await_output("Watching for changes");
  const Verdicts known = list().verdicts();
  const rlimit none{.rlim_cur = 3, .rlim_max = 3};
  ASSERT_EQ(prlimit(watch.pid(), RLIMIT_NOFILE, &none, nullptr), 0);
  box.edit("cart/cart.go", "499", "500");
  const Finished ended = watch.wait();
  EXPECT_EQ(ended.code, 2);
  EXPECT_THAT(ended.errors, HasSubstr("too many open files for the limit of 3"));
  box.edit("cart/cart.go", "500", "499");
  EXPECT_EQ(list().verdicts(), known);
}

/// The folder `disk` is a small file system, which only the programs of `on_disk` see.
class FullDisk : public Shortage {
 protected:
  void SetUp() override {
    Shortage::SetUp();
    if (other({"unshare", "-Urm", "true"}).code != 0) {
      GTEST_SKIP() << "needs user namespaces, to mount a small file system";
    }
    box.write("disk/keep", "");
    box.write(".gitignore", "disk");
    m_mounter.emplace(
        Command{{"unshare", "-Urm", "sh", "-c",
                 "mount -t tmpfs -o size=32m tmpfs disk && echo mounted && read line"},
                box.path(),
                own_environment()});
    m_mounter->await_output("mounted");
  }

  [[nodiscard]] Strings on_disk() const {
    return {"nsenter",
            "-U",
            "-m",
            "-w",
            "--preserve-credentials",
            "-t",
            std::to_string(m_mounter->pid())};
  }
  [[nodiscard]] std::string shell(const std::string& script) const {
    Strings arguments = on_disk();
    append(arguments, {"sh", "-c", script});
    return other(arguments).output;
  }
  void fill(int spare_kilobytes = 0) const {
    EXPECT_EQ(
        shell(fmt::format(
            "head -c 33M /dev/zero >>disk/filler || truncate -s -{}K disk/filler && echo full",
            spare_kilobytes)),
        "full\n");
  }
  void make_room() const { EXPECT_EQ(shell("rm disk/filler && echo free"), "free\n"); }

 private:
  std::optional<Child> m_mounter;
};

TEST_F(FullDisk, LosesNoVerdictOfKeptBinariesAndLeavesTheStoreWhole) {
  environment["ASSAY_STATE_DIR"] = "disk/state";
  ASSERT_EQ(assay_under(on_disk(), {"run"}).code, 0);
  int warnings = 0;
  for (const int spare : {0, 4, 16, 32, 48, 64}) {
    fill(spare);
    const Answer answer = assay_under(on_disk(), {"run", "--json"});
    // A test binary fails after its tests if it cannot log the files that they used.
    EXPECT_THAT(answer.totals(), testing::StartsWith("10 passed, 0 failed")) << spare;
    EXPECT_EQ(answer.code, contains(answer.output, "no space left on device") ? 1 : 0) << spare;
    warnings += contains(answer.errors, "disk is full") ? 1 : 0;
    make_room();
    EXPECT_EQ(assay_under(on_disk(), {"doctor"}).code, 0) << spare;
    EXPECT_EQ(assay_under(on_disk(), {"list", "--json"}).verdicts()["TestTotal"], "passed")
        << spare;
  }
  EXPECT_GT(warnings, 0);
}

TEST_F(FullDisk, ErrsABuildWithTheCauseAndNeverRunsAnOlderBinary) {
  environment["ASSAY_STATE_DIR"] = "disk/state";
  ASSERT_EQ(assay_under(on_disk(), {"run"}).code, 0);
  box.edit("cart/cart.go", "499", "500");
  fill(1024);
  const Answer answer = assay_under(on_disk(), {"run", "--json", "cart"});
  EXPECT_EQ(answer.code, 1);
  EXPECT_THAT(answer.output,
              AllOf(HasSubstr("no space left on device"), Not(HasSubstr(R"("verdict":"passed")"))));
  make_room();
  EXPECT_EQ(assay_under(on_disk(), {"run", "--json", "cart"}).verdicts().at("TestTotal"), "failed");
}

TEST_F(FullDisk, CostsOnlyTheWholeOutputOfATest) {
  environment["ASSAY_STATE_DIR"] = "disk/state";
  write_talker();
  ASSERT_EQ(assay_under(on_disk(), {"run", "talk"}).code, 1);
  EXPECT_EQ(shell("rm disk/state/output/*"), "");
  fill(2048);
  expect_excerpt_only(assay_under(on_disk(), {"run", "--json", "talk"}));
  EXPECT_EQ(shell("ls disk/state/output"), "");
}

TEST_F(FullDisk, FailsTheRunThatCannotWriteItsReportAndKeepsTheOldOne) {
  EXPECT_EQ(shell("echo '<testsuites/>' >disk/report.xml"), "");
  fill();
  const Answer answer = assay_under(on_disk(), {"run", "--junit", "disk/report.xml"});
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, AllOf(HasSubstr("--junit"), HasSubstr("No space left")));
  EXPECT_EQ(shell("ls disk; cat disk/report.xml"), "filler\nreport.xml\n<testsuites/>\n");
  EXPECT_EQ(list().verdicts().at("TestTotal"), "passed");
}

class SessionShortage : public Faulty<NodeTest> {
 protected:
  SessionShortage() {
    box.write("package.json",
              R"({"scripts": {"test": "mocha --recursive"}, "devDependencies": {"mocha": "*"}})");
    box.write("test/a.test.js", "it('a', () => {});");
    box.write("test/deep/b.test.js", "it('b', () => {});");
  }
};

TEST_F(SessionShortage, NoLimitOnOpenFilesLosesATest) {
  run();
  const Verdicts known = list().verdicts();
  for (int limit = 40; limit <= 64; limit += is_full_run() ? 1 : 12) {
    const Answer answer =
        assay_under({"prlimit", fmt::format("--nofile={}:", limit)}, {"run", "--json"});
    EXPECT_TRUE(answer.code == 0 ? answer.verdicts().size() == 2
                                 : limit < 64 && answer.code <= 2 &&
                                       contains(answer.output + answer.errors, "ulimit -n"))
        << limit << answer.output << answer.errors;
    EXPECT_EQ(list().verdicts(), known) << limit;
  }
}

TEST_F(SessionShortage, AFolderThatCannotBeReadKeepsItsTestsAndIsReported) {
  run();
  const Verdicts known = list().verdicts();
  ASSERT_EQ(other({"chmod", "0", "test/deep"}).code, 0);
  const Answer listed = assay_unprivileged({"list", "--json"});
  EXPECT_EQ(listed.verdicts().size(), known.size());
  EXPECT_THAT(listed.errors, HasSubstr("Permission denied"));
  ASSERT_EQ(other({"chmod", "700", "test/deep"}).code, 0);
  EXPECT_EQ(list().verdicts(), known);
}

}  // namespace
}  // namespace assay::test
