#include <gmock/gmock.h>
#include <deque>
#include <pugixml.hpp>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CTestProperties : public AssayTest {
 protected:
  CTestProperties() { box.copy("tests/fixtures/ctest"); }
};

TEST_F(CTestProperties, EveryOutcomeEqualsCTests) {
  ASSERT_EQ(other({"cmake", "-B", "build"}).code, 0);
  ASSERT_NE(other({"ctest", "--test-dir", "build", "-j4", "--output-junit", "report.xml"}).code, 0);
  pugi::xml_document report;
  ASSERT_TRUE(report.load_file(box.path("build/report.xml").c_str()));
  Verdicts expected;
  for (const pugi::xml_node test : report.child("testsuite").children("testcase")) {
    const std::string status = test.attribute("status").value();
    const bool is_skipped =
        status == "disabled" ||
        std::string_view(test.child("skipped").attribute("message").value()).starts_with("SKIP_");
    const char* verdict = is_skipped ? "skipped" : "bad";
    expected[test.attribute("name").value()] = status == "run" ? "passed" : verdict;
  }

  const Answer answer = run({"-j", "4"});
  Verdicts actual = answer.verdicts();
  for (auto& [name, verdict] : actual) {
    verdict = is_one_of(verdict, {"passed", "skipped"}) ? verdict : "bad";
  }
  EXPECT_EQ(actual, expected);
  EXPECT_EQ(actual.size(), 31);
  EXPECT_EQ(answer.errors, "");
}

TEST_F(CTestProperties, EachFailureSaysWhy) {
  const Answer answer = run();
  const Verdicts verdicts = answer.verdicts();
  EXPECT_EQ(verdicts.at("times_out"), "errored:timeout");
  EXPECT_EQ(verdicts.at("will_fail_but_crashes"), "errored:crash");
  for (const char* name : {"needs_broken", "required_file", "no_program"}) {
    EXPECT_EQ(verdicts.at(name), "errored:not-run") << name;
  }
  EXPECT_THAT(answer["needs_broken"]["message"].text(), HasSubstr("broken_set_up"));
  EXPECT_EQ(answer["fails"]["message"].text(), "it exited with code 3");
  EXPECT_EQ(answer["fails"]["output"].text(), "some output\n");
  EXPECT_EQ(place(answer["fails"]), box.place_of("CMakeLists.txt", "check(fails "));
}

TEST_F(CTestProperties, ATestBringsItsFixtureWhoseServerLivesUntilItsCleanUp) {
  const Answer answer = run({"--grep", "uses_server"});
  EXPECT_EQ(
      answer.verdicts(),
      (Verdicts{{"start_server", "passed"}, {"uses_server", "passed"}, {"stop_server", "passed"}}));
  EXPECT_EQ(answer.errors, "");
  EXPECT_EQ(run({"--grep", "fails_with_server", "--fail-fast"}).verdicts().at("stop_server"),
            "passed");
}

TEST_F(CTestProperties, ATestRunsByItsLineBeforeAnythingIsConfigured) {
  EXPECT_EQ(run({box.place_of("CMakeLists.txt", "odd name")}).verdicts(),
            (Verdicts{{"odd name: a/b [x]", "passed"}}));
  EXPECT_EQ(run({box.place_of("CMakeLists.txt", "check(skip_code")}).verdicts(),
            (Verdicts{{"skip_code", "skipped"}}));
}

class CMakeBuilds : public AssayTest {
 protected:
  CMakeBuilds() {
    box.write("CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.20)\nproject(c C)\nenable_testing()\n"
              "add_executable(t t.c)\nadd_test(NAME t COMMAND t)\n");
    box.write("t.c", "#include \"t.h\"\nint main(void) { return STATUS; }\n");
    box.write("t.h", "#ifndef STATUS\n#define STATUS 0\n#endif\n");
  }
};

TEST_F(CMakeBuilds, EveryEditIsBuiltBeforeTheRun) {
  EXPECT_EQ(run().code, 0);
  EXPECT_EQ(list_folder(box.path()).size(), 4);
  box.edit_covertly("t.h", "0", "1");
  EXPECT_EQ(list().verdicts().at("t"), "passed (stale)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"t", "failed"}}));
  EXPECT_EQ(list().verdicts().at("t"), "failed");
  box.edit("CMakeLists.txt", "NAME t", "NAME renamed");
  box.write("assay.toml", "[cmake]\nconfigure_flags = [\"-DCMAKE_C_FLAGS=-DSTATUS=0\"]");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"renamed", "passed"}}));
  EXPECT_FALSE(list().verdicts().contains("t"));
}

TEST_F(CMakeBuilds, AProgramOutsideTheDefaultTargetIsBuiltToo) {
  box.edit("CMakeLists.txt", "t t.c", "t EXCLUDE_FROM_ALL t.c");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"t", "passed"}}));
  box.edit("t.h", "0", "1");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"t", "failed"}}));
}

TEST_F(CMakeBuilds, TestingMayBeEnabledInASubdirectoryOrForOneConfiguration) {
  box.write("CMakeLists.txt", "project(c NONE)\nadd_subdirectory(tests)");
  box.write("tests/CMakeLists.txt",
            "enable_testing()\nadd_test(NAME inner CONFIGURATIONS Debug COMMAND false)");
  const Answer none = run();
  EXPECT_EQ(none.code, 3);
  EXPECT_THAT(none.errors, HasSubstr("CTest lists no tests"));
  box.write("assay.toml", "[cmake]\nconfig = \"Debug\"");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"inner", "failed"}}));
}

TEST_F(CMakeBuilds, AFailureIsShownAtItsLineAndNeverRunsTheOldBinary) {
  ASSERT_EQ(run().code, 0);
  box.edit("t.c", "STATUS", "missing");
  Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"t", "errored:build"}}));
  EXPECT_EQ(place(answer["t"]), "t.c:2");
  EXPECT_THAT(answer["t"]["message"].text(),
              AllOf(HasSubstr("undeclared"), Not(HasSubstr("ninja"))));
  box.edit("CMakeLists.txt", "add_executable", "add_nonsense");
  answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"t", "errored:build"}}));
  EXPECT_EQ(place(answer["t"]), "CMakeLists.txt:4");
}

TEST_F(CMakeBuilds, TheProjectsOwnBuildFolderIsUsedWhateverItsGenerator) {
  for (const char* generator : {"Unix Makefiles", "Ninja Multi-Config"}) {
    box.remove("out");
    ASSERT_EQ(
        other({"cmake", "-G", generator, "-B", "out/build/x", "-DCMAKE_C_FLAGS=-DSTATUS=7"}).code,
        0);
    EXPECT_EQ(run()["t"]["message"].text(), "it exited with code 7") << generator;
    EXPECT_THAT(assay({"doctor"}).output,
                AllOf(HasSubstr("built in out/build/x"), HasSubstr("cmake version")));
  }
  // A copy of a build folder would build the original's sources.
  const Sandbox copy;
  ASSERT_EQ(other({"cp", "-a", box.path() + "/.", copy.path()}).code, 0);
  EXPECT_EQ(run({"-C", copy.path()}).code, 0);
}

TEST_F(CMakeBuilds, AProjectThatATestBuildsIsNotRunAgainWithoutItsOptions) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(outer NONE)
enable_testing()
add_test(NAME consumer COMMAND ${CMAKE_CTEST_COMMAND}
         --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer consumer
         --build-generator ${CMAKE_GENERATOR} --build-options -DTOOL=true
         --test-command ${CMAKE_CTEST_COMMAND}))");
  box.write("consumer/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(consumer NONE)
enable_testing()
add_test(NAME uses COMMAND ${TOOL}))");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"consumer", "passed"}}));
}

TEST_F(CMakeBuilds, ANestedProjectIsItsOwnUnlessItIsAdded) {
  for (const char* name : {"added", "apart"}) {
    box.write(fmt::format("{}/CMakeLists.txt", name),
              fmt::format("project({0} NONE)\nenable_testing()\nadd_test(NAME in_{0} COMMAND true)",
                          name));
  }
  box.edit("CMakeLists.txt", "add_executable", "add_subdirectory(added)\nadd_executable");
  const Answer answer = run();
  EXPECT_EQ(answer["in_added"]["id"].text(), "cmake:.::in_added");
  EXPECT_EQ(answer["in_apart"]["id"].text(), "cmake:apart::in_apart");
  box.edit("t.c", "STATUS", "missing");
  EXPECT_EQ(run().verdicts().at("in_apart"), "passed");
  EXPECT_EQ(run({"apart"}).code, 0);
}

TEST_F(CMakeBuilds, TwoProcessesTakeTurns) {
  std::deque<Child> runs;
  runs.emplace_back(command({"run"}));
  runs.emplace_back(command({"run"}));
  for (Child& each : runs) {
    const Finished finished = each.wait();
    EXPECT_EQ(finished.code, 0) << finished.output;
  }
}

class CMakeTargets : public AssayTest, public testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(, CMakeTargets, testing::Values("Ninja", "Unix Makefiles"),
                         [](const auto& info) { return std::string(leading_word(info.param)); });

TEST_P(CMakeTargets, ARenamedOneOutsideAllIsBuiltEvenAfterAnEditThatLooksOld) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.14)
project(p C)
enable_testing()
add_executable(x EXCLUDE_FROM_ALL x.c)
set_target_properties(x PROPERTIES OUTPUT_NAME other)
add_test(NAME x COMMAND x))");
  box.write("x.c", "int main(void) { return 0; }");
  ASSERT_EQ(other({"cmake", "-B", "build", "-G", GetParam()}).code, 0);
  ASSERT_EQ(other({"cmake", "--build", "build", "--target", "x"}).code, 0);
  box.edit("x.c", "0", "1");
  ASSERT_EQ(other({"touch", "-d", "2001-01-01", "x.c"}).code, 0);
  EXPECT_EQ(run().verdicts(), (Verdicts{{"x", "failed"}}));
}

}  // namespace
}  // namespace assay::test
