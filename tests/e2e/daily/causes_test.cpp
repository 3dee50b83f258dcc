// `assay flaky`, on suites with planted culprits in five real frameworks.
#include <gmock/gmock.h>

#include <csignal>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAreArray;
using testing::HasSubstr;

/// Each sets a variable of its name, and fails if its condition holds.
struct PlantedTest {
  std::string_view name;
  std::string_view fails_if;
};

constexpr auto k_planted = std::to_array<PlantedTest>({{"Early", "set(\"Last\")"},
                                                       {"Idle", "false"},
                                                       {"Left", "false"},
                                                       {"Prepares", "false"},
                                                       {"Right", "false"},
                                                       {"Spoils", "false"},
                                                       {"Spoiled", "set(\"Spoils\")"},
                                                       {"Paired", R"(set("Left") && set("Right"))"},
                                                       {"Needy", "!set(\"Prepares\")"},
                                                       {"Unlucky", "coin()"},
                                                       {"Last", "false"}});

std::string planted(std::string_view form) {
  std::string text;
  for (const auto& [name, fails_if] : k_planted) {
    text += fmt::format(fmt::runtime(form), name, fails_if) + "\n";
  }
  return text;
}

class PlantedCulprits : public NodeTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "go") {
      if (!find_program("go", environment)) {
        GTEST_SKIP() << "needs Go on PATH: see ./dev env";
      }
      write_go();
    } else if (GetParam() == "gtest") {
      write_gtest();
    } else {
      write_javascript();
    }
  }

  [[nodiscard]] Json diagnosis_of(std::string_view name) const {
    const Answer answer =
        assay({"flaky", "--json", "--for", "0", "--grep", fmt::format("{}$", name)});
    EXPECT_EQ(answer.code, 1) << answer.output << answer.errors;
    return answer.lines("diagnosis").at(0);
  }

  /// The command that it gives must show the failure.
  void expect_cause(std::string_view name, std::string_view cause, const Strings& culprits) const {
    const Json diagnosis = diagnosis_of(name);
    EXPECT_EQ(diagnosis["cause"].text(), cause) << name;
    Strings named;
    for (const Json& culprit : diagnosis["culprits"].items()) {
      named.push_back(replace_all(culprit["path"].texts().back(), "Test", ""));
    }
    std::ranges::sort(named);
    EXPECT_THAT(named, ElementsAreArray(culprits));
    EXPECT_EQ(run(diagnosis["arguments"].texts()).lines("summary").at(0)["failed"].integer(), 1);
  }

  void expect_each_diagnosis() const {
    expect_cause("Spoiled", "fails-after", {"Spoils"});
    expect_cause("Paired", "fails-after", {"Left", "Right"});
    expect_cause("Needy", "passes-after", {"Prepares"});
    const Json chance = diagnosis_of("Unlucky");
    EXPECT_EQ(chance["cause"].text(), "fails-alone");
    EXPECT_TRUE(chance["culprits"].items().empty());
    // Only another order shows this one.
    expect_cause("Early", "fails-after", {"Last"});
  }

 private:
  void write_go() const {
    box.write("go.mod", "module p\n\ngo 1.22\n");
    box.write("p_test.go", R"(package p
import ("math/rand"; "testing")
var seen = map[string]bool{}
func set(name string) bool { return seen[name] }
func coin() bool { return rand.Intn(2) == 0 }
)" + planted(R"(func Test{0}(t *testing.T) {{ seen["{0}"] = true; if {1} {{ t.Fatal("no") }} }})"));
  }

  void write_gtest() const {
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
add_executable(p p_test.cpp)
target_link_libraries(p GTest::gtest_main)
add_test(NAME p COMMAND p))");
    box.write("p_test.cpp", R"(#include <gtest/gtest.h>
#include <random>
std::set<std::string> seen;
bool set(const char* name) { return seen.count(name) > 0; }
bool coin() { return std::random_device()() % 2 == 0; }
)" + planted(R"(TEST(S, {0}) {{ seen.insert("{0}"); EXPECT_FALSE({1}); }})"));
  }

  void write_javascript() const {
    const std::string script = GetParam() == "vitest" ? "vitest run --globals" : GetParam();
    box.write("package.json", fmt::format(R"({{"scripts":{{"test":"{}"}}}})", script));
    box.write("test/p.test.js", R"(const seen = new Set();
const set = (name) => seen.has(name);
const coin = () => Math.random() < 0.5;
)" + planted(R"(it("{0}", () => {{ seen.add("{0}"); if ({1}) throw new Error("no"); }});)"));
  }
};

using PlantedInScripts = PlantedCulprits;
INSTANTIATE_TEST_SUITE_P(, PlantedCulprits, testing::Values("go", "gtest"),
                         [](const auto& info) { return info.param; });
INSTANTIATE_TEST_SUITE_P(, PlantedInScripts, testing::Values("mocha", "jest", "vitest"),
                         [](const auto& info) { return info.param; });

TEST_P(PlantedCulprits, EachKindGetsItsDiagnosis) {
  expect_each_diagnosis();
}

TEST_P(PlantedInScripts, SLOW_EachKindGetsItsDiagnosis) {
  expect_each_diagnosis();
}

using Hunts = GoTest;

TEST_F(Hunts, ATestThatOnlyFailsBesideAnotherIsToldApart) {
  write_package(R"("sync/atomic"; "time")", R"(var busy atomic.Bool
var release = make(chan bool)
func TestIdle(t *testing.T) {}
func TestHolds(t *testing.T) {
  busy.Store(true)
  t.Parallel()
  select { case <-release: case <-time.After(time.Second): }
}
func TestUses(t *testing.T) { defer close(release); if busy.Load() { t.Error("busy") } })");
  const Json diagnosis = assay({"flaky", "--json", "--grep", "Uses"}).lines("diagnosis").at(0);
  EXPECT_EQ(diagnosis["cause"].text(), "fails-beside");
  EXPECT_EQ(diagnosis["culprits"].items().at(0)["id"].text(), "go:.::TestHolds");
}

TEST_F(Hunts, ASiblingSubtestCanBeTheCulpritAndNoResultIsStored) {
  write_package("", R"(func TestRows(t *testing.T) {
  dirty := false
  t.Run("a", func(t *testing.T) {})
  t.Run("b", func(t *testing.T) { dirty = true })
  t.Run("c", func(t *testing.T) { if dirty { t.Fatal("dirty") } })
})");
  const Answer answer = assay({"flaky", "--id", "go:.::TestRows::c"});
  EXPECT_THAT(answer.output, AllOf(HasSubstr("fails only after this test"),
                                   HasSubstr("--id go:.::TestRows::b --id go:.::TestRows::c")));
  EXPECT_EQ(list().verdicts().at("TestRows > c"), "-");
}

TEST_F(Hunts, TheRunThatFindsTheTestIsNoRunAloneAndSkippedTestsStayOut) {
  write_package(R"("fmt"; "os")", R"(func TestCostly(t *testing.T) { os.Create("ran") }
func TestRows(t *testing.T) {
  dirty := false
  for i := 0; i < 4; i++ {
    t.Run(fmt.Sprint("c", i), func(t *testing.T) {
      dirty = dirty || i == 1
      if i == 3 && dirty { t.Fatal("dirty") }
    })
  }
})");
  EXPECT_THAT(assay({"flaky", "--grep", "c3", "--skip", "Costly"}).output,
              AllOf(HasSubstr("fails only after this test"), HasSubstr("TestRows::c1 ")));
  EXPECT_FALSE(box.exists("ran"));
}

TEST_F(Hunts, AFileThatIsLeftBehindIsNotCalledChance) {
  write_package(R"("os")", R"(func TestLeaves(t *testing.T) { os.Create("junk") }
func TestVictim(t *testing.T) { if _, err := os.Stat("junk"); err == nil { t.Fatal("junk") } })");
  EXPECT_THAT(assay({"flaky", "--grep", "Victim"}).output, HasSubstr("may have left or removed"));
}

TEST_F(Hunts, TheExitCodeSaysWhetherAFailureWasSeen) {
  write_package("", R"(func TestSound(t *testing.T) {}
func TestBroken(t *testing.T) { t.Fatal("always") })");
  const Answer sound = assay({"flaky", "--grep", "Sound"});
  EXPECT_EQ(sound.code, 0);
  EXPECT_THAT(sound.output, HasSubstr("No failure was reproduced in 343 runs"));
  const Answer whole = assay({"flaky", "."});
  EXPECT_EQ(whole.code, 1);
  EXPECT_THAT(whole.output, AllOf(HasSubstr("TestBroken"), HasSubstr("It always fails")));
  EXPECT_EQ(assay({"flaky", "--grep", "Absent"}).code, 3);
  box.edit("p_test.go", "t.Fatal", "t.Absent");
  const Answer broken = assay({"flaky", "--grep", "Sound"});
  EXPECT_EQ(broken.code, 2);
  EXPECT_THAT(broken.errors, HasSubstr("do not build"));
}

TEST_F(Hunts, CtrlCGivesTheBestAnswerSoFar) {
  write_package(R"("os"; "time")", R"(var spoiled bool
func TestSpoils(t *testing.T) { spoiled = true }
func TestIdle(t *testing.T) {}
func TestVictim(t *testing.T) {
  if _, err := os.Stat("failed"); err == nil { os.WriteFile("waiting", nil, 0o644); time.Sleep(time.Hour) }
  if spoiled { os.WriteFile("failed", nil, 0o644); t.Fatal("spoiled") }
})");
  Child hunt(command({"flaky", "--grep", "Victim"}));
  await_file(box.path("waiting"));
  hunt.signal(SIGINT);
  const Finished finished = hunt.wait();
  EXPECT_EQ(finished.code, 130);
  EXPECT_THAT(finished.output, AllOf(HasSubstr("best answer so far"), HasSubstr("is not proven"),
                                     HasSubstr("TestSpoils")));
}

class FlakyHistory : public GoTest {
 protected:
  FlakyHistory() {
    environment["SWITCH"] = top.path("switch");
    write_package(R"("os"; "os/exec")", R"(func TestOutside(t *testing.T) {
  if exec.Command("test", "-e", os.Getenv("SWITCH")).Run() == nil { t.Fail() }
}
func TestGolden(t *testing.T) { if text, _ := os.ReadFile("golden"); string(text) != "good" { t.Fail() } })");
    box.write("golden", "good");
  }

  [[nodiscard]] Strings flaky_ids() const {
    Strings ids;
    for (const Json& line : assay({"flaky", "--json"}).lines("flaky")) {
      ids.push_back(line["id"].text());
    }
    return ids;
  }
};

TEST_F(FlakyHistory, OnlyAVerdictThatTurnsWithNoChangeCounts) {
  run();
  box.write("golden", "bad");
  EXPECT_EQ(run().code, 1);
  box.write("golden", "good");
  run();
  EXPECT_THAT(assay({"flaky"}).output, HasSubstr("No test has both"));
  top.write("switch", "");
  run();
  EXPECT_EQ(flaky_ids(), Strings{"go:.::TestOutside"});
}

TEST_F(FlakyHistory, ImportedReportsOfTheSameInputsCount) {
  top.write("passed.jsonl", run().output);
  top.write("switch", "");
  run({"--junit", top.path("failed.xml")});
  for (const bool is_one_import : {true, false}) {
    box.remove(".assay");
    Strings words{"import", top.path("failed.xml"), top.path("passed.jsonl")};
    if (!is_one_import) {
      EXPECT_EQ(assay({"import", words.back()}).code, 0);
      EXPECT_EQ(flaky_ids(), Strings());
      words.pop_back();
    }
    EXPECT_EQ(assay(words).code, 1);
    EXPECT_EQ(flaky_ids(), Strings{"go:.::TestOutside"});
  }
}

}  // namespace
}  // namespace assay::test
