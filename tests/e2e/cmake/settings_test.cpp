#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class CTestSettings : public AssayTest {
 protected:
  /// `script(NAME TEXT PROPERTIES…)` adds a test that runs in the sandbox.
  void write_project(std::string_view rest) const {
    box.write("CMakeLists.txt", fmt::format(R"(cmake_minimum_required(VERSION 3.20)
project(p NONE)
enable_testing()
function(script name text)
  add_test(NAME ${{name}} COMMAND sh -c "${{text}}")
  set_tests_properties(${{name}} PROPERTIES WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}} ${{ARGN}})
endfunction()
{})",
                                            rest));
  }

  /// The two pass only side by side.
  void write_meeting() const {
    write_project(R"(script(reads "cat pipe" TIMEOUT 1)
script(writes "echo > pipe" TIMEOUT 1))");
    ASSERT_EQ(other({"mkfifo", "pipe"}).code, 0);
  }
};

TEST_F(CTestSettings, TheOrderIsCTests) {
  write_project(R"(foreach(name a b c d e f g)
  script(${name} "printf ${name} >> order")
endforeach()
set_tests_properties(a PROPERTIES DEPENDS "f;d")
set_tests_properties(c PROPERTIES COST 5 FIXTURES_REQUIRED x)
set_tests_properties(g PROPERTIES FIXTURES_SETUP x)
set_tests_properties(b PROPERTIES FIXTURES_CLEANUP x))");
  ASSERT_EQ(other({"cmake", "-B", "build"}).code, 0);
  ASSERT_EQ(other({"ctest", "--test-dir", "build"}).code, 0);
  const std::string order = box.read("order");
  box.remove("order");
  EXPECT_EQ(run().code, 0);
  EXPECT_EQ(box.read("order"), order);
}

TEST_F(CTestSettings, TestsOverlapOnlyIfSomethingSaysSo) {
  write_meeting();
  EXPECT_EQ(run().code, 1);
  EXPECT_EQ(run({"-j", "2"}).code, 0);
  box.write("assay.toml", "jobs = 2");
  EXPECT_EQ(run().code, 0);
  if (processor_count() > 1) {
    box.remove("assay.toml");
    environment["CTEST_PARALLEL_LEVEL"] = "2";
    EXPECT_EQ(run().code, 0);
    environment["CTEST_PARALLEL_LEVEL"] = "1";
    box.write("CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "c"}],
      "testPresets": [{"name": "t", "configurePreset": "c", "execution": {"jobs": 2}}]})");
    EXPECT_EQ(run().code, 0);
  }
}

TEST_F(CTestSettings, AMatchInTheOutputGivesANewLimit) {
  write_project(R"(script(shortened "echo go && sleep 600" TIMEOUT 600)
script(unmatched "echo stay && sleep 600" TIMEOUT 0.3)
set_tests_properties(shortened PROPERTIES TIMEOUT_AFTER_MATCH "0.2;go")
set_tests_properties(unmatched PROPERTIES TIMEOUT_AFTER_MATCH "600;go"))");
  const Answer answer = run();
  EXPECT_EQ(answer["shortened"]["message"].text(), "timed out after 200ms");
  EXPECT_EQ(answer["unmatched"]["message"].text(), "timed out after 300ms");
}

TEST_F(CTestSettings, TheProjectsDefaultLimitLeavesAssaysOwnInForce) {
  write_project("include(CTest)\nscript(waits \"sleep 600\")");
  box.write("assay.toml", "timeout = \"200ms\"");
  EXPECT_EQ(run()["waits"]["message"].text(), "timed out after 200ms");
}

TEST_F(CTestSettings, ResourcesAreSharedOutAsByCTest) {
  box.write("spec.json", R"({"version": {"major": 1, "minor": 0},
    "local": [{"gpus": [{"id": "a", "slots": 2}, {"id": "b", "slots": 4}], "boards": [{"id": "x"}]}]})");
  write_project(R"(set(CTEST_RESOURCE_SPEC_FILE ${CMAKE_SOURCE_DIR}/spec.json)
script(told "env | grep ^CTEST_RESOURCE | sort >> given")
set_tests_properties(told PROPERTIES RESOURCE_GROUPS "gpus:4;gpus:1,boards:1")
script(plain "env | grep ^CTEST_RESOURCE >> given" DEPENDS told)
foreach(name one two three)
  script(${name} "mkdir board && sync && rmdir board" RESOURCE_GROUPS boards:1)
endforeach()
script(greedy true RESOURCE_GROUPS gpus:5))");
  ASSERT_EQ(other({"cmake", "-B", "build"}).code, 0);
  ASSERT_NE(other({"ctest", "--test-dir", "build"}).code, 0);
  const std::string given = box.read("given");
  box.remove("given");
  const Answer answer = run({"-j", "4"});
  EXPECT_EQ(answer.totals(), "5 passed, 0 failed, 1 errored, 0 skipped");
  EXPECT_THAT(answer["greedy"]["message"].text(), HasSubstr("too few resources"));
  EXPECT_EQ(box.read("given"), given);
}

TEST_F(CTestSettings, AnAffinityNarrowsTheProcessors) {
  write_project(R"(script(pinned "nproc | grep -x 1" PROCESSOR_AFFINITY ON))");
  EXPECT_EQ(run().code, 0);
}

TEST_F(CTestSettings, CustomCommandsRunOnceAroundTheTestsAndCanFailTheRun) {
  write_project(R"cmake(script(fails "printf T >> log && false")
file(WRITE ${CMAKE_BINARY_DIR}/CTestCustom.cmake "
  set(CTEST_CUSTOM_PRE_TEST \"sh '${CMAKE_SOURCE_DIR}/step' B\")
  set(CTEST_CUSTOM_POST_TEST \"sh '${CMAKE_SOURCE_DIR}/step' A\")"))cmake");
  box.write("step", R"sh(printf $1 >> "$(dirname "$0")/log"; test "$1" != "$BREAK")sh");
  EXPECT_EQ(run({"--fail-fast"}).verdicts(), (Verdicts{{"fails", "failed"}}));
  EXPECT_EQ(box.read("log"), "BTA");
  environment["BREAK"] = "B";
  EXPECT_EQ(run().verdicts(),
            (Verdicts{{"(project)", "errored:crash"}, {"fails", "errored:not-run"}}));
  environment["BREAK"] = "A";
  EXPECT_EQ(run().verdicts(), (Verdicts{{"(project)", "errored:crash"}, {"fails", "failed"}}));
  EXPECT_EQ(box.read("log"), "BTABBTA");
}

TEST_F(CTestSettings, WhatCTestPassesForWhatCameBeforePassesToo) {
  write_project(R"cmake(file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/inner)
file(WRITE ${CMAKE_BINARY_DIR}/ignored.cmake "set(CTEST_CUSTOM_TESTS_IGNORE live)")
file(WRITE ${CMAKE_BINARY_DIR}/CTestCustom.cmake "include(ignored.cmake OPTIONAL)")
script(live false)
script(makes "cp /bin/true made" FIXTURES_SETUP program)
add_test(NAME late COMMAND ${CMAKE_SOURCE_DIR}/made)
set_tests_properties(late PROPERTIES FIXTURES_REQUIRED program)
script(starts "sleep 600 > /dev/null 2>&1 & echo $! > pid")
script(ends "xargs kill < pid && rm made" DEPENDS "starts\;late")
add_test(NAME relative COMMAND test -f ../ignored.cmake WORKING_DIRECTORY inner)
set_tests_properties(relative PROPERTIES WORKING_DIRECTORY inner)
script(told "printenv CTEST_INTERACTIVE_DEBUG_MODE CMAKE_CONFIG_TYPE"))cmake");
  box.write("assay.toml", "[cmake]\nconfig = 'Debug'");
  ASSERT_EQ(other({"cmake", "-B", "build"}).code, 0);
  ASSERT_EQ(other({"ctest", "--test-dir", "build", "-C", "Debug"}).code, 0);
  EXPECT_EQ(run().totals(), "6 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(CTestSettings, ACycleRunsNothing) {
  write_project("script(a true DEPENDS b)\nscript(b true DEPENDS a)");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"a", "errored:not-run"}, {"b", "errored:not-run"}}));
  EXPECT_THAT(answer["a"]["message"].text(), HasSubstr("cycle"));
}

TEST_F(CTestSettings, AnOptionForOneKindOfTestIsNamedAndLeftOff) {
  box.write("CMakeLists.txt", R"(project(delivery NONE)
option(LIVE_TESTS "" OFF)
enable_testing()
if(LIVE_TESTS)
  add_test(NAME live COMMAND false)
endif())");
  const Answer answer = run();
  EXPECT_EQ(answer.code, 3);
  EXPECT_THAT(answer.errors, HasSubstr("-DLIVE_TESTS=ON"));
}

class NewestCTest : public CTestSettings {
 protected:
  void SetUp() override {
    const std::string folder = value_of(own_environment(), "ASSAY_TEST_CMAKE_4");
    if (folder.empty()) {
      GTEST_SKIP() << "ASSAY_TEST_CMAKE_4 is not set";
    }
    environment["PATH"] = folder + ":" + environment["PATH"];
  }
};

TEST_F(NewestCTest, ATestThatTimesOutGetsItsOwnSignal) {
  write_project(R"(script(waits "sleep 600 & trap 'echo told > heard && exit' USR1 && wait"
  TIMEOUT 1 TIMEOUT_SIGNAL_NAME SIGUSR1 TIMEOUT_SIGNAL_GRACE_PERIOD 30))");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"waits", "errored:timeout"}}));
  EXPECT_EQ(box.read("heard"), "told\n");
}

TEST_F(NewestCTest, ACaseWhoseNameItMisspellsStillRuns) {
  box.copy("tests/conformance/cases/cmake/gtest-batch-false-green");
  box.write("unit.cpp", "#include <gtest/gtest.h>\nTEST(S, Größe) { FAIL(); }");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"unit > S > Größe", "failed"}}));
}

TEST_F(NewestCTest, AFixtureCanFindTheResources) {
  box.write("found.json",
            R"({"version": {"major": 1, "minor": 0}, "local": [{"gpus": [{"id": "a"}]}]})");
  write_project(
      R"(script(uses "printenv CTEST_RESOURCE_GROUP_0_GPUS" RESOURCE_GROUPS gpus:1 FIXTURES_REQUIRED spec)
script(finds "cp found.json spec.json" FIXTURES_SETUP spec
       GENERATED_RESOURCE_SPEC_FILE ${CMAKE_SOURCE_DIR}/spec.json))");
  EXPECT_EQ(run()["uses"]["output"].text(), "id:a,slots:1\n");
}

class CMakePresets : public CTestSettings {
 protected:
  CMakePresets() {
    write_project(R"(script(tells "echo ${MODE} $KEY $LOST > told")
script(live false LABELS live))");
    box.write("presets/base.json",
              "\xEF\xBB\xBF"
              R"({"version": 4, "configurePresets": [
      {"name": "base", "hidden": true, "binaryDir": "${sourceDir}/out/${presetName}",
       "cacheVariables": {"MODE": "${presetName}"}, "environment": {"TOP": "$penv{OUTER}", "LOST": "x"}}]})");
    box.write("CMakePresets.json", R"({"version": 4, "include": ["presets/base.json"],
  "configurePresets": [{"name": "one", "inherits": "base"}, {"name": "two", "inherits": "base"},
    {"name": "default", "inherits": "base",
     "condition": {"type": "equals", "lhs": "${hostSystemName}", "rhs": "Windows"}}],
  "testPresets": [
    {"name": "safe", "hidden": true, "filter": {"exclude": {"label": "live"}},
     "environment": {"KEY": "$env{TOP}-${presetName}", "LOST": null}},
    {"name": "first", "inherits": "safe", "configurePreset": "one"},
    {"name": "second", "inherits": "safe", "configurePreset": "two"}]})");
    environment["OUTER"] = "outer";
  }
};

TEST_F(CMakePresets, ANamedOneGivesWhatCTestWould) {
  ASSERT_EQ(other({"cmake", "--preset", "two"}).code, 0);
  ASSERT_EQ(other({"ctest", "--preset", "second"}).code, 0);
  const std::string told = box.read("told");
  box.remove("out");
  for (const char* name : {"second", "two"}) {
    box.remove("told");
    EXPECT_EQ(run({"--preset", name}).verdicts(), (Verdicts{{"tells", "passed"}}));
    EXPECT_EQ(box.read("told"), told);
  }
  box.edit("presets/base.json", R"("MODE": ")", R"("MODE": "new-)");
  EXPECT_EQ(run({"--preset", "two"}).code, 0);
  EXPECT_EQ(box.read("told"), "new-two outer-second\n");
  const Answer unknown = run({"--preset", "default"});
  EXPECT_EQ(unknown.code, 2);
  EXPECT_THAT(unknown.errors, HasSubstr("first, second"));
}

TEST_F(CMakePresets, TheConfiguredFolderChoosesAndOtherwiseADoubtIsTold) {
  ASSERT_EQ(run({"--preset", "second"}).code, 0);
  const Answer unsure = run();
  EXPECT_EQ(unsure.verdicts(), (Verdicts{{"tells", "passed"}}));
  EXPECT_EQ(box.read("told"), "\n");
  EXPECT_THAT(unsure.errors, AllOf(HasSubstr("first, second"), HasSubstr("--preset")));
  ASSERT_EQ(other({"cmake", "--preset", "one", "-DMODE=mine"}).code, 0);
  box.edit("presets/base.json", R"("MODE")", R"("MORE": "x", "MODE")");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"tells", "passed"}}));
  EXPECT_EQ(box.read("told"), "mine outer-first\n");
  EXPECT_THAT(assay({"doctor"}).output, HasSubstr("built in out/one with the preset first"));
  EXPECT_EQ(run({"--preset", "none"}).verdicts().at("live"), "failed");
}

TEST_F(CMakePresets, HowToExecuteIsHonouredOrRefusedByName) {
  write_project(R"(script(second_try "test -e tried || ! touch tried")
script(slow "sleep 600")
script(later true))");
  box.write("CMakePresets.json",
            R"({"version": 3, "configurePresets": [{"name": "c", "binaryDir": "b"}],
    "testPresets": [{"name": "t", "configurePreset": "c", "execution": {"timeout": 1,
      "stopOnFailure": true, "repeat": {"mode": "until-pass", "count": 2}}}]})");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"second_try", "flaky"},
                                        {"slow", "errored:timeout"},
                                        {"later", "errored:not-run"}}));
  box.edit("CMakePresets.json", "until-pass", "until-fail");
  const Answer refused = run();
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.output, HasSubstr("the repeat mode until-fail"));
}

}  // namespace
}  // namespace assay::test
