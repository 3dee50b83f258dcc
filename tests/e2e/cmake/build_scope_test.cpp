#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class BuildScopes : public AssayTest, public testing::WithParamInterface<const char*> {
 protected:
  BuildScopes() {
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
enable_testing()
add_library(common common.c)
add_executable(sample sample.c)
foreach(name first_one second_one third_one)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} common)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
)");
    box.write("common.c", "int status(void) { return 0; }");
    for (const char* name : {"first_one.c", "second_one.c", "third_one.c"}) {
      box.write(name, "int status(void);\nint main(void) { return status(); }");
    }
    box.write("sample.c", "int main(void) { return 0; }");
    EXPECT_EQ(other({"cmake", "-B", "build", "-G", GetParam()}).code, 0);
  }

  [[nodiscard]] bool is_built(const std::string& name) const {
    return is_file(box.path("build/" + name)) || is_file(box.path("build/Debug/" + name));
  }
};

INSTANTIATE_TEST_SUITE_P(, BuildScopes,
                         testing::Values("Ninja", "Unix Makefiles", "Ninja Multi-Config"),
                         [](const auto& info) {
                           return replace_all(replace_all(info.param, " ", ""), "-", "");
                         });

TEST_P(BuildScopes, OtherTestsProgramsAreLeftOutAndKeepTheirVerdicts) {
  box.edit("CMakeLists.txt", "add_library", "add_test(NAME named COMMAND first_one)\nadd_library");
  EXPECT_EQ(run({"--id", "cmake:.::named"}).verdicts(), (Verdicts{{"named", "passed"}}));
  EXPECT_FALSE(is_built("second_one"));
  EXPECT_EQ(run().totals(), "4 passed, 0 failed, 0 errored, 0 skipped");
  box.edit("common.c", "0", "1");
  EXPECT_EQ(run({"--grep", "first"}).verdicts(), (Verdicts{{"first_one", "failed"}}));
  EXPECT_EQ(list().verdicts().at("second_one"), "passed (stale)");
  EXPECT_EQ(run({"--affected"}).totals(), "0 passed, 4 failed, 0 errored, 0 skipped");
}

TEST_P(BuildScopes, AProgramThatTheSelectedOneCouldStartIsBuilt) {
  box.write("first_one.c", R"(#include <stdlib.h>
int main(void) { return system("./sec* || Debug/sec*") != 0; })");
  EXPECT_EQ(run().code, 0);
  box.edit("second_one.c", "status();", "1;");
  EXPECT_EQ(run({"--id", "cmake:.::first_one"}).verdicts(), (Verdicts{{"first_one", "failed"}}));
  box.edit("second_one.c", "1;", "missing;");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"first_one", "errored:build"},
                                        {"second_one", "errored:build"},
                                        {"third_one", "passed"}}));
}

TEST_P(BuildScopes, AProgramWhoseBuildMakesDataIsNotLeftOut) {
  box.write("data.in", "");
  box.write("CMakeLists.txt", box.read("CMakeLists.txt") + R"(
add_custom_command(OUTPUT made COMMAND cp ${CMAKE_SOURCE_DIR}/data.in made DEPENDS data.in VERBATIM)
target_sources(second_one PRIVATE made)
add_custom_command(TARGET third_one POST_BUILD COMMAND touch copied))");
  EXPECT_EQ(run({"--id", "cmake:.::first_one"}).code, 0);
  EXPECT_TRUE(box.exists("build/made"));
  EXPECT_TRUE(box.exists("build/copied"));
}

TEST_P(BuildScopes, AnOutdatedPlugInIsNotLoadedAndADisabledTestIsNotBuilt) {
  box.write("plug.c", "int plug;");
  box.write("first_one.c",
            "#include <dlfcn.h>\nint main(int n, char** v) { return !dlopen(v[1], 1); }");
  box.write("CMakeLists.txt", box.read("CMakeLists.txt") + R"(
add_library(plug MODULE plug.c)
add_executable(elsewhere EXCLUDE_FROM_ALL elsewhere.c)
add_test(NAME off COMMAND elsewhere)
set_tests_properties(off PROPERTIES DISABLED ON))");
  box.write("elsewhere.c", "#error not here");
  EXPECT_EQ(run().totals(), "3 passed, 0 failed, 0 errored, 1 skipped");
  box.write("plug.c", "#error broken");
  EXPECT_EQ(run({"--id", "cmake:.::first_one"}).verdicts(),
            (Verdicts{{"first_one", "errored:build"}}));
  EXPECT_EQ(run({"--id", "cmake:.::second_one"}).code, 0);
}

TEST_P(BuildScopes, EachBrokenProgramHasItsOwnError) {
  ASSERT_EQ(run().code, 0);
  box.edit("first_one.c", "status();", "missing;");
  box.edit("third_one.c", "status();", "absent;");
  box.edit("sample.c", "0", "unknown");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"first_one", "errored:build"},
                                         {"second_one", "passed"},
                                         {"third_one", "errored:build"},
                                         {"sample", "errored:build"}}));
  EXPECT_EQ(place(answer["first_one"]), "first_one.c:2");
  EXPECT_EQ(place(answer["third_one"]), "third_one.c:2");
  EXPECT_THAT(answer["sample"]["message"].text(), HasSubstr("unknown"));
  EXPECT_EQ(run({"--id", "cmake:.::second_one"}).code, 0);
  box.edit("common.c", "0", "nothing");
  EXPECT_EQ(run().verdicts().at("second_one"), "errored:build");
}

using DiscoveredBuilds = AssayTest;

TEST_F(DiscoveredBuilds, AProgramThatIsLeftOutOrDoesNotLinkLeavesNoGhost) {
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
foreach(name cart_tests shop_tests)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} GTest::gtest_main)
  gtest_discover_tests(${name})
endforeach())");
  box.write("cart_tests.cpp", "#include <gtest/gtest.h>\nTEST(Cart, Adds) {}");
  box.write("shop_tests.cpp", "#include <gtest/gtest.h>\nTEST(Shop, Opens) {}");
  ASSERT_EQ(other({"cmake", "-B", "build", "-GNinja"}).code, 0);
  EXPECT_EQ(run({"cart_tests.cpp:2"}).verdicts(),
            (Verdicts{{"cart_tests > Cart > Adds", "passed"}}));
  EXPECT_FALSE(is_file(box.path("build/shop_tests")));
  EXPECT_FALSE(contains(list().output, "NOT_BUILT"));
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  box.edit("shop_tests.cpp", "{}", "{ void lost(); lost(); }");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"cart_tests > Cart > Adds", "passed"},
                                         {"shop_tests > Shop > Opens", "errored:build"}}));
  EXPECT_THAT(answer["shop_tests > Shop > Opens"]["message"].text(),
              HasSubstr("undefined reference"));
}

TEST_F(DiscoveredBuilds, AFolderThatAModulesMacroAddsIsNoProjectButAnUnusedMacroHidesNone) {
  box.write("CMakeLists.txt", R"(project(p NONE)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_SOURCE_DIR}/tools)
include(Parts)
enable_testing()
add_part(added))");
  box.write("tools/Parts.cmake", "macro(add_part name)\nadd_subdirectory(${name})\nendmacro()");
  for (const char* name : {"added", "apart"}) {
    box.write(fmt::format("{}/CMakeLists.txt", name),
              fmt::format("project({0} NONE)\nenable_testing()\nadd_test(NAME in_{0} COMMAND true)",
                          name));
  }
  const Answer answer = run();
  EXPECT_EQ(answer["in_added"]["id"].text(), "cmake:.::in_added");
  EXPECT_EQ(answer["in_apart"]["id"].text(), "cmake:apart::in_apart");
  EXPECT_EQ(answer.lines("result").size(), 2);
}

}  // namespace
}  // namespace assay::test
