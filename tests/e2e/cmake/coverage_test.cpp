#include <gmock/gmock.h>

#include "support/coverage.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CMakeCoverage : public AssayTest {
 protected:
  CMakeCoverage() {
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
      project(reach CXX)
      enable_testing()
      find_package(GTest REQUIRED)
      include(GoogleTest)
      foreach(name sign one)
        add_library(${name} STATIC ${name}.cpp)
        add_executable(${name}_test ${name}_test.cpp)
        target_link_libraries(${name}_test ${name} GTest::gtest_main)
        gtest_discover_tests(${name}_test)
      endforeach())");
    box.write("sign.cpp", "int sign(int n) {\n  if (n < 0)\n    return -1;\n  return 1;\n}\n");
    box.write("one.cpp", "int one() { return 1; }\n");
    box.write("sign_test.cpp",
              "#include <gtest/gtest.h>\nint sign(int);\nTEST(A, Sign) { EXPECT_EQ(sign(2), 1); }");
    box.write("one_test.cpp",
              "#include <gtest/gtest.h>\nint one();\nTEST(A, One) { EXPECT_EQ(one(), 1); }");
  }
};

TEST_F(CMakeCoverage, GcovGivesLinesBranchesAndFunctions) {
  EXPECT_EQ(run({"--coverage", "sign_test.cpp"}).errors, "");
  EXPECT_EQ(run({"--coverage", "one_test.cpp"}).errors, "");
  const Json report = coverage().json();
  EXPECT_EQ(share(report), "4/5");
  EXPECT_EQ(share(report, "branches"), "1/2");
  EXPECT_EQ(share(report, "functions"), "2/2");

  box.edit("sign_test.cpp", "sign(2), 1", "sign(-2), -1");
  box.write("assay.toml", "[cmake]\ngcov = \"no-gcov\"\n");
  const Answer lacking = run({"--coverage"});
  EXPECT_EQ(lacking.code, 0);
  EXPECT_THAT(lacking.errors, HasSubstr("cmake.gcov"));
  EXPECT_THAT(shares(coverage({"sign.cpp"})), IsEmpty());
}

TEST_F(CMakeCoverage, AffectedFollowsBuildTargets) {
  run();
  EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
  box.edit("one.cpp", "return 1", "return 2");
  EXPECT_THAT(names_in(run({"--affected"})), ElementsAre("one_test > A > One"));
  box.edit("one.cpp", "return 2", "return 1");
  box.edit("sign_test.cpp", "TEST(", "TEST(A, New) {}\nTEST(");
  EXPECT_EQ(run({"--affected"}).totals(), "3 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(CMakeCoverage, AffectedFollowsSourcesBesideTheProjectAndFilesThatItNames) {
  box.remove("CMakeLists.txt");
  box.write("lib/value.cpp", "int value() { return 0; }\n");
  box.write("app/main.cpp", "int value();\nint main() { return value(); }\n");
  box.write("app/expected.out", "same");
  box.write("app/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    project(app CXX)
    enable_testing()
    add_executable(app main.cpp ../lib/value.cpp)
    add_test(NAME runs COMMAND app)
    add_test(NAME golden COMMAND grep same ${CMAKE_SOURCE_DIR}/expected.out))");
  ASSERT_EQ(run().code, 0);
  box.edit("lib/value.cpp", "return 0", "return 1");
  EXPECT_EQ(run({"--affected"}).verdicts()["runs"], "failed");
  box.write("app/expected.out", "other");
  EXPECT_EQ(run({"--affected"}).verdicts()["golden"], "failed");
}

}  // namespace
}  // namespace assay::test
