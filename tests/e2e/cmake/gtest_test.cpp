#include <gmock/gmock.h>
#include <set>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class GoogleTest : public AssayTest {
 protected:
  GoogleTest() { box.copy("tests/fixtures/gtest"); }

  Answer run_program(const char* name) const {
    return run({"--id", fmt::format("cmake:.::{}", name)});
  }
};

TEST_F(GoogleTest, AProgramOpensIntoSuitesTestsAndInstances) {
  environment["GTEST_TOTAL_SHARDS"] = "5";
  environment["GTEST_SHARD_INDEX"] = "1";
  const Answer answer = run({"shapes.cpp"});
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"shapes > Typed > IsIntegral > Typed/0.IsIntegral", "passed"},
                      {"shapes > Typed > IsIntegral > Typed/1.IsIntegral", "failed"},
                      {"shapes > Plain > Passes", "passed"},
                      {"shapes > Plain > Fails", "failed"},
                      {"shapes > Plain > Skips", "skipped"},
                      {"shapes > Plain > DISABLED_Off", "skipped"},
                      {"shapes > Pairs > First > Inst/Pairs.First/0", "passed"},
                      {"shapes > Pairs > First > Inst/Pairs.First/1", "passed"},
                      {"shapes > Pairs > Second > Inst/Pairs.Second/0", "passed"},
                      {"shapes > Pairs > Second > Inst/Pairs.Second/1", "failed"},
                      {"shapes > PlainDeathTest > Aborts", "passed"}}));
  const Json failure = answer["shapes > Plain > Fails"];
  EXPECT_EQ(place(failure), box.place_of("shapes.cpp", "a note"));
  EXPECT_THAT(failure["message"].text(), AllOf(HasSubstr("Which is: 2"), HasSubstr("a note")));
  EXPECT_EQ(answer["shapes > Plain > Skips"]["message"].text(), "not today");

  box.edit("shapes.cpp", "template", "\ntemplate");
  const Answer listed = list({"shapes.cpp"});
  const Json instance = listed["shapes > Pairs > Second > Inst/Pairs.Second/1"];
  EXPECT_EQ(place(instance), box.place_of("shapes.cpp", "Pairs, Second"));
  EXPECT_EQ(instance["description"].text(), "GetParam() = (true, false)");
  EXPECT_EQ(run({"--id", instance["id"].text()}).totals(),
            "0 passed, 1 failed, 0 errored, 0 skipped");
}

TEST_F(GoogleTest, ALineOrAProvisionalIdSelectsBeforeAnythingIsBuilt) {
  const std::string id = list()["shapes.cpp > Typed > IsIntegral"]["id"].text();
  EXPECT_EQ(run({box.place_of("shapes.cpp", "Pairs, First")}).totals(),
            "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({"--id", id}).totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_FALSE(list().verdicts().contains("shapes.cpp"));
  EXPECT_EQ(run({box.place_of("shapes.cpp", "NotBuilt")}).verdicts(),
            (Verdicts{{"shapes > Plain > NotBuilt", "errored:not-run"}}));
}

TEST_F(GoogleTest, ACrashOrAHangCostsOneTest) {
  const Answer answer = run_program("crashes");
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"crashes > Crash > First", "errored:crash"},
                                         {"crashes > Crash > A", "passed"},
                                         {"crashes > Crash > Segfaults", "errored:crash"},
                                         {"crashes > Crash > ExitsZero", "errored:crash"},
                                         {"crashes > Crash > C", "passed"}}));
  EXPECT_THAT(answer["crashes > Crash > Segfaults"]["message"].text(), HasSubstr("SIGSEGV"));
  EXPECT_EQ(answer["crashes > Crash > Segfaults"]["output"].text(), "last words\n");
  EXPECT_EQ(run_program("hangs").verdicts(),
            (Verdicts{{"hangs > Hang > Before", "passed"},
                      {"hangs > Hang > Forever", "errored:timeout"},
                      {"hangs > Hang > After", "passed"}}));
}

TEST_F(GoogleTest, OutputIsKeptExactlyAndForgesNothing) {
  const Answer answer = run_program("prints");
  EXPECT_EQ(answer.totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(answer["prints > Output > NoNewline"]["output"].text(), "  x");
  EXPECT_EQ(split_lines(answer["prints > Output > Flood"]["output"].text()).size(), 10'000);
}

TEST_F(GoogleTest, WhatFailsOutsideATestIsNoPassAndNoSkip) {
  const Answer answer = run_program("set_ups");
  EXPECT_EQ(answer.verdicts().at("set_ups > SetUpFails > Blocked"), "errored:not-run");
  EXPECT_THAT(answer["set_ups > SetUpFails > Blocked"]["message"].text(), HasSubstr("no database"));
  EXPECT_EQ(answer.verdicts().at("set_ups > SetUpCrashes"), "errored:crash");
  EXPECT_EQ(answer.verdicts().at("set_ups > SetUpCrashes > Blocked"), "errored:not-run");
  EXPECT_EQ(answer.verdicts().at("set_ups > SetUpFine > Passes"), "passed");
  EXPECT_EQ(
      run_program("fails_late").verdicts(),
      (Verdicts{{"fails_late", "errored:crash"}, {"fails_late > Output > NoNewline", "passed"}}));
}

TEST_F(GoogleTest, AProgramWithItsOwnPrinterStillGivesEachVerdict) {
  const Answer answer = run_program("own_printer");
  EXPECT_EQ(answer.totals(), "3 passed, 1 failed, 3 errored, 0 skipped");
  EXPECT_EQ(answer.verdicts().at("own_printer > Crash > ExitsZero"), "errored:crash");
  EXPECT_EQ(place(answer["own_printer > Output > LookAlike"]),
            box.place_of("unruly.cpp", "FAIL();"));
}

TEST_F(GoogleTest, ACrashDuringDiscoveryIsAnErrorThatKeepsTheTree) {
  ASSERT_EQ(run_program("throws_early").code, 0);
  box.write("throw", "");
  const Answer answer = run_program("throws_early");
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"throws_early", "errored:crash"},
                      {"throws_early > Output > NoNewline", "errored:not-run"}}));
  EXPECT_THAT(answer["throws_early"]["message"].text(),
              AllOf(HasSubstr("SIGABRT"), HasSubstr("a global threw")));
  EXPECT_EQ(run({"--grep", "Plain Passes"}).code, 0);
  box.remove(".assay");
  EXPECT_EQ(run_program("throws_early").verdicts(), (Verdicts{{"throws_early", "errored:crash"}}));
}

TEST_F(GoogleTest, NamesThatTheFilterCannotSpellRunAlone) {
  int count = 0;
  for (const Json& node : list({"--refresh", "--grep", "generated Odd"}).lines("node")) {
    if (const Strings path = node["path"].texts(); path.size() == 4) {
      ++count;
      const Answer answer = run({"--id", node["id"].text()});
      const bool fails = is_one_of(path[3], {"cpu_x", "ab"});
      EXPECT_EQ(answer.verdicts(),
                (Verdicts{{"generated > Odd > " + path[3], fails ? "failed" : "passed"}}));
    }
  }
  EXPECT_EQ(count, 9);
}

TEST_F(GoogleTest, AllOrAllButOneOfThousandsOfLongNamesRunExactlyOnce) {
  environment["EXECUTIONS"] = box.path("executions");
  for (const auto& [pattern, count] : {std::pair{"generated", 2409}, {"Long n+[1-9]", 2399}}) {
    box.remove("executions");
    EXPECT_EQ(run({"--grep", pattern}).lines("result").size(), count);
    const std::string log = box.read("executions");
    const auto lines = split_lines(log);
    EXPECT_EQ(lines.size(), count);
    EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), count);
  }
}

TEST_F(GoogleTest, FailFastSkipsNothingAndTestsThatNeverBuiltAreRerunByFailed) {
  box.edit("shapes.cpp", "const int two", "const int 2");
  const Answer unsearched = run({"--grep", "Inst/Pairs"});
  EXPECT_EQ(unsearched.verdicts(), (Verdicts{{"shapes", "errored:build"}}));
  EXPECT_EQ(unsearched.errors, "");
  EXPECT_THAT(unsearched["shapes"]["message"].text(), testing::Not(HasSubstr(box.path())));
  box.remove(".assay");
  EXPECT_EQ(run({box.place_of("shapes.cpp", "Plain, Passes")}).verdicts(),
            (Verdicts{{"shapes.cpp > Plain > Passes", "errored:build"}}));
  box.edit("shapes.cpp", "const int 2", "const int two");
  EXPECT_EQ(run({"--failed"}).verdicts(), (Verdicts{{"shapes > Plain > Passes", "passed"}}));
  EXPECT_EQ(
      run({"--fail-fast", "--id", "cmake:.::prints"}).verdicts().at("prints > Output > Flood"),
      "errored:not-run");
}

TEST_F(GoogleTest, EveryWayToRegisterAProgramGivesTrueVerdicts) {
  box.write("t.cpp", R"(#include <gtest/gtest.h>
TEST(S, DISABLED_First) {}
TEST(S, Größe) { EXPECT_EQ(getenv("BREAK"), nullptr); }
TEST(S, Exits) { exit(0); }
struct P : testing::TestWithParam<int> {};
TEST_P(P, Odd) { EXPECT_EQ(GetParam(), 1); }
INSTANTIATE_TEST_SUITE_P(I, P, testing::Values(1, 2));)");
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
foreach(name twice scanned)
  add_executable(${name} EXCLUDE_FROM_ALL t.cpp)
  target_link_libraries(${name} GTest::gtest_main)
endforeach()
gtest_discover_tests(twice TEST_FILTER S.Gr* XML_OUTPUT_DIR x TEST_PREFIX a.)
gtest_discover_tests(twice TEST_FILTER S.Gr* XML_OUTPUT_DIR x TEST_PREFIX b. PROPERTIES ENVIRONMENT BREAK=1)
gtest_add_tests(TARGET scanned TEST_LIST added)
set_tests_properties(${added} PROPERTIES FAIL_REGULAR_EXPRESSION "runtime error")
add_test(NAME matches_nothing COMMAND twice --gtest_filter=Renamed.*))");
  const Answer answer = run();
  EXPECT_EQ(answer.totals(), "2 passed, 2 failed, 2 errored, 1 skipped");
  const Verdicts verdicts = answer.verdicts();
  EXPECT_EQ(verdicts.at("scanned > S > Exits"), "errored:crash");
  EXPECT_EQ(verdicts.at("scanned > P > Odd > I/P.Odd/0"), "passed");
  EXPECT_EQ(verdicts.at("matches_nothing"), "errored:not-run");
  EXPECT_EQ(run({"--id", "cmake:.::twice@2::S::Größe"}).code, 1);
}

TEST_F(GoogleTest, IsolationGivesEachTestItsOwnProcess) {
  box.write("shapes.cpp",
            "#include <gtest/gtest.h>\nstatic int runs;\n"
            "TEST(S, A) { EXPECT_EQ(++runs, 1); }\nTEST(S, B) { EXPECT_EQ(++runs, 1); }\n");
  box.edit("CMakeLists.txt", "gtest_discover_tests(shapes)", "add_test(NAME all COMMAND shapes)");
  EXPECT_EQ(run({"shapes.cpp"}).totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
  box.write("assay.toml", "[cmake]\nisolate = true");
  EXPECT_EQ(run({"shapes.cpp"}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
}

using GoogleTestOddities = AssayTest;

TEST_F(GoogleTestOddities, TheProjectsFilterReportAndFixtureChangeNoVerdict) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(p p.cpp)
target_link_libraries(p GTest::gtest_main)
gtest_discover_tests(p TEST_FILTER Plain.* PROPERTIES ENVIRONMENT GTEST_FILTER=*.Passes)
add_test(NAME reports COMMAND p --gtest_filter=*.Passes --gtest_output=xml:loud.xml)
add_test(NAME brief COMMAND p --gtest_filter=*.Passes --gtest_output=xml:brief.xml --gtest_brief=1)
add_test(NAME reads COMMAND test -f loud.xml -a -f brief.xml)
add_test(NAME writes COMMAND touch rows)
add_test(NAME rows COMMAND p --gtest_filter=-Plain.Fails)
set_tests_properties(writes PROPERTIES FIXTURES_SETUP rows)
set_tests_properties(rows PROPERTIES FIXTURES_REQUIRED rows))");
  box.write("p.cpp", R"(#include <gtest/gtest.h>
#include <unistd.h>
TEST(Plain, Passes) {}
TEST(Plain, Fails) { FAIL(); }
struct Rows : testing::TestWithParam<int> {};
TEST_P(Rows, Fail) { FAIL(); }
INSTANTIATE_TEST_SUITE_P(All, Rows, testing::Range(0, access("rows", F_OK) + 1));)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"p > Plain > Passes", "passed"},
                                        {"p > Plain > Fails", "failed"},
                                        {"reports > Plain > Passes", "passed"},
                                        {"brief > Plain > Passes", "passed"},
                                        {"reads", "passed"},
                                        {"writes", "passed"},
                                        {"rows", "failed"}}));
}

TEST_F(GoogleTestOddities, ACapturedStreamAndAFailedTearDownBlameTheRightNodes) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.14)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
add_executable(p p.cpp)
target_link_libraries(p GTest::gtest_main)
add_test(NAME p COMMAND p))");
  box.write("p.cpp", R"(#include <gtest/gtest.h>
struct Untidy : testing::Test { static void TearDownTestSuite() { FAIL(); } };
TEST_F(Untidy, Passes) {}
TEST(Captures, Fails) { testing::internal::CaptureStdout(); ASSERT_EQ(1, 2); }
TEST(Captures, Later) {}
)");
  EXPECT_EQ(run({"--grep", "Untidy"}).verdicts(),
            (Verdicts{{"p > Untidy > Passes", "passed"}, {"p > Untidy", "errored:crash"}}));
  const Answer answer = run({"--grep", "Captures"});
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"p > Captures > Fails", "failed"}, {"p > Captures > Later", "passed"}}));
  EXPECT_THAT(answer["p > Captures > Fails"]["message"].text(), HasSubstr("Expected equality"));
}

}  // namespace
}  // namespace assay::test
