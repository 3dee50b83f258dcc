// Repeating, shuffling and quarantine.
#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Repeating : public GoTest {
 protected:
  /// Of each six runs, the second and the fourth fail in one way, and the sixth in another.
  Repeating() {
    write_package(R"("os")", R"(func TestCounts(t *testing.T) {
  text, _ := os.ReadFile("count")
  os.WriteFile("count", append(text, '.'), 0o644)
  t.Run("row", func(t *testing.T) {
    if len(text)%6 == 5 { t.Fatal("rare") }
    if len(text)%2 == 1 { t.Fatalf("odd at %d", len(text)) }
  })
}
func TestSound(t *testing.T) {})");
  }
};

TEST_F(Repeating, ATestGetsOneVerdictWithItsRateAndEachDistinctFailure) {
  const Answer answer = run({"--repeat", "12", "-j", "1"});
  EXPECT_EQ(answer.totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
  const Json repeats = answer["TestCounts > row"]["repeats"];
  EXPECT_EQ(repeats["runs"].integer(), 12);
  EXPECT_EQ(repeats["failures"].integer(), 6);
  ASSERT_EQ(repeats["distinct"].items().size(), 2U);
  EXPECT_EQ(repeats["distinct"].items()[0]["count"].integer(), 4);
  EXPECT_EQ(answer["TestSound"]["repeats"]["runs"].integer(), 12);
  EXPECT_THAT(assay({"run", "--repeat", "6", "-j", "1"}).output,
              AllOf(HasSubstr("failed in 3 of 6 runs (50%)"), HasSubstr("1 time: FAIL")));
  EXPECT_THAT(assay({"flaky"}).output, HasSubstr("TestCounts > row"));
}

TEST_F(Repeating, ItEndsAtAFailureOrAtItsTime) {
  EXPECT_EQ(run({"--until-fail", "-j", "1"})["TestSound"]["repeats"]["runs"].integer(), 2);
  EXPECT_EQ(run({"--until-fail", "--repeat", "5", "--grep", "Sound"}).code, 0);
  EXPECT_EQ(run({"--for", "100ms", "--grep", "Sound"}).code, 0);
  EXPECT_THAT(run({"--repeat", "2", "--retries", "1"}).errors, HasSubstr("leave out --retries"));
}

TEST_F(Repeating, ALaterRoundHasNoInputAndCanCrashHangOrLeaveAProcess) {
  write_package(R"("io"; "os"; "os/exec"; "time")", R"(func TestRounds(t *testing.T) {
  if input, err := io.ReadAll(os.Stdin); len(input) > 0 || err != nil { t.Fatal(input, err) }
  text, _ := os.ReadFile("count")
  os.WriteFile("count", append(text, '.'), 0o644)
  switch len(text) {
  case 1: panic("crash")
  case 3: exec.Command("sleep", "600").Start()
  case 5: time.Sleep(time.Hour)
  }
})");
  const Answer answer = run({"--repeat", "8", "-j", "1", "--timeout", "2s"});
  EXPECT_EQ(answer["TestRounds"]["repeats"]["runs"].integer(), 8);
  EXPECT_EQ(answer["TestRounds"]["repeats"]["failures"].integer(), 2);
  EXPECT_THAT(answer.errors, HasSubstr("sleep 600"));
}

TEST_F(Repeating, RunsOverlapOnAllProcessors) {
  write_package(R"("os")", R"(func TestMeets(t *testing.T) {
  if os.Mkdir("first", 0o755) == nil { os.ReadFile("pipe") } else { os.WriteFile("pipe", nil, 0) }
})");
  ASSERT_EQ(other({"mkfifo", "pipe"}).code, 0);
  EXPECT_EQ(run({"--repeat", "2", "-j", "2", "--timeout", "20s"}).code, 0);
}

TEST_F(Repeating, AFlakyPassCanFailTheRunAndSaysThatOrderMayMatter) {
  write_package("", R"(var dirty bool
func TestSpoils(t *testing.T) { dirty = true }
func TestVictim(t *testing.T) { if dirty { t.Fail() } })");
  const Answer lenient = assay({"run", "--retries", "1"});
  EXPECT_EQ(lenient.code, 0);
  EXPECT_THAT(lenient.output, AllOf(HasSubstr("may depend on their order"),
                                    HasSubstr("assay flaky --id go:.::TestVictim")));
  EXPECT_EQ(run({"--retries", "1", "--fail-on-flaky"}).code, 1);
}

using RepeatedFixtures = AssayTest;

TEST_F(RepeatedFixtures, EachRoundHasItsOwnSetUpAndCleanUpAndAShuffleKeepsThem) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p NONE)
enable_testing()
foreach(name u a b c d z)
  add_test(NAME ${name} COMMAND sh -c "printf ${name} >> ${CMAKE_SOURCE_DIR}/order" VERBATIM)
endforeach()
set_tests_properties(u PROPERTIES FIXTURES_SETUP x)
set_tests_properties(a b c d PROPERTIES FIXTURES_REQUIRED x)
set_tests_properties(z PROPERTIES FIXTURES_CLEANUP x))");
  box.edit("CMakeLists.txt", "${CMAKE_SOURCE_DIR}/", "'${CMAKE_SOURCE_DIR}'/");
  EXPECT_EQ(run({"--repeat", "2", "--id", "cmake:.::b"}).code, 0);
  EXPECT_EQ(box.read("order"), "ubzubz");
  box.remove("order");
  run({"--repeat", "8", "--shuffle", "--seed", "1"});
  EXPECT_THAT(box.read("order"), AllOf(testing::MatchesRegex("(u[a-d]{4}z){8}"),
                                       Not(testing::MatchesRegex("(uabcdz)*"))));
}

class Shuffling : public NodeTest, public testing::WithParamInterface<const char*> {
 protected:
  Shuffling() {
    box.write("package.json", fmt::format(R"({{"scripts":{{"test":"{}"}}}})", GetParam()));
    for (const auto& [file, names] : {std::pair{"a", "abcd"}, {"b", "efgh"}}) {
      box.write(fmt::format("test/{}.test.js", file),
                fmt::format(R"(describe("{}", () => {{ for (const name of "{}")
  it(name, () => require("fs").appendFileSync("order", name)); }});)",
                            file, names));
    }
  }

  [[nodiscard]] std::string order_under(Strings arguments) const {
    box.remove("order");
    append(arguments, {"-j", "1"});
    EXPECT_EQ(run(arguments).code, 0);
    return box.read("order");
  }
};
INSTANTIATE_TEST_SUITE_P(, Shuffling, testing::Values("mocha", "jest -i", "vitest run --globals"),
                         [](const auto& info) { return std::string(split(info.param, ' ')[0]); });

TEST_P(Shuffling, ASeedFixesTheOrderOfFilesAndTestsEvenIfSomeAreLeftOut) {
  const std::string first = order_under({"--seed", "1"});
  EXPECT_TRUE(std::ranges::is_permutation(first, std::string_view("abcdefgh")));
  const std::string both = order_under({"--seed", "1", "--shuffle", "--repeat", "2"});
  EXPECT_EQ(both.substr(0, 8), first);
  EXPECT_NE(both.substr(8), first);
  EXPECT_EQ(order_under({"--seed", "1", "--skip", "^a c$"}), replace_all(first, "c", ""));
}

using Seeds = GoTest;

TEST_F(Seeds, EveryReportAndRerunLineHasIt) {
  write_package("", "func TestA(t *testing.T) { t.Fail() }\nfunc TestB(t *testing.T) {}");
  const int seed = run({"--shuffle"}).lines("summary").at(0)["seed"].integer();
  EXPECT_GT(seed, 0);
  EXPECT_THAT(assay({"run", "--seed", "7", "--junit", "r.xml"}).output,
              AllOf(HasSubstr("rerun: assay run --id go:.::TestA --seed 7\n"),
                    HasSubstr("assay run --id go:. --seed 7\n"), HasSubstr("add --seed 7\n")));
  EXPECT_THAT(box.read("r.xml"), HasSubstr(R"(name="seed" value="7")"));
  environment["GOFLAGS"] = "-shuffle=on";
  EXPECT_THAT(assay({"run"}).output, HasSubstr("-test.shuffle "));
}

TEST_F(Seeds, APassInOneOrderDoesNotSpareATestInAnother) {
  write_package("", "func TestA(t *testing.T) {}");
  EXPECT_EQ(run({"--seed", "2"}).code, 0);
  EXPECT_EQ(run({"--affected"}).totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
}

using QuarantinedScripts = NodeTest;

TEST_F(QuarantinedScripts, TheStepsAfterTheTestsStillRun) {
  box.write("test/a.js", R"(it("shaky", () => { throw 1; });)");
  box.write("assay.toml", "[quarantine]\n\"js:.::test/a.js::shaky\" = \"issue 12\"");
  for (const char* scripts :
       {R"("test":"mocha && node last.js")", R"("test":"mocha","posttest":"node last.js")"}) {
    box.write("package.json", fmt::format(R"({{"scripts":{{{}}}}})", scripts));
    for (const int code : {0, 1}) {
      box.write("last.js", fmt::format("process.exit({});", code));
      const Answer answer = run();
      EXPECT_EQ(answer.code, code) << scripts;
      EXPECT_EQ(answer.lines("result").size(), 2) << scripts;
    }
  }
}

class Quarantined : public GoTest {
 protected:
  Quarantined() {
    write_package("", R"(func TestShaky(t *testing.T) { t.Fatal("shaky") }
func TestRows(t *testing.T) {
  t.Run("row", func(t *testing.T) { t.Fatal("row") })
}
func TestLast(t *testing.T) {})");
    box.write("assay.toml", R"([quarantine]
"go:.::TestShaky" = "issue 12"
"go:.::TestRows::row" = "issue 13")");
  }
};

TEST_F(Quarantined, TestsRunAndAreShownAndDoNotFailTheRunOrAnImport) {
  const Answer answer = run({"--fail-fast", "--junit", "r.xml"});
  EXPECT_EQ(answer.code, 0);
  EXPECT_EQ(answer.errors, "");
  EXPECT_EQ(answer.verdicts().at("TestLast"), "passed");
  EXPECT_EQ(answer["TestShaky"]["verdict"].text(), "failed");
  EXPECT_EQ(answer["TestShaky"]["quarantine"].text(), "issue 12");
  EXPECT_THAT(assay({"run"}).output, AllOf(HasSubstr("in quarantine: issue 12"),
                                           HasSubstr("1 passed, 0 failed, 2 quarantined")));
  EXPECT_EQ(assay({"import", "r.xml"}).code, 0);
}

TEST_F(Quarantined, AParentsOwnFailureAndABrokenBuildStillFailIt) {
  box.edit("p_test.go", "})\n}", "})\n t.Error(\"own\")\n}");
  EXPECT_EQ(run().code, 1);
  box.edit("p_test.go", "t.Error", "t.Absent");
  EXPECT_EQ(run({"--grep", "Shaky"}).code, 1);
}

TEST_F(Quarantined, AnEntryNeedsAReasonAndShouldMatch) {
  box.edit("p_test.go", "TestShaky(t *testing.T) { t.Fatal", "TestMended(t *testing.T) { t.Log");
  EXPECT_THAT(run().errors, HasSubstr("'go:.::TestShaky', which matches no test"));
  EXPECT_EQ(run({"--grep", "Last"}).errors, "");
  box.edit("assay.toml", "issue 12", "");
  EXPECT_THAT(run().errors, HasSubstr("assay.toml:2: write \"ID\" = \"the reason\""));
}

}  // namespace
}  // namespace assay::test
