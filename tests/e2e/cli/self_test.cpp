#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using SelfTest = AssayTest;

TEST_F(SelfTest, AssayRunsItsOwnUnitTests) {
  const std::string listing = other({binary_path("tests/unit_tests"), "--gtest_list_tests"}).output;
  const auto count =
      std::ranges::count_if(split_lines(listing), [](auto line) { return line.starts_with("  "); });
  environment["ASSAY_STATE_DIR"] = box.path();
  environment.erase("CCACHE_BASEDIR");
  const Answer answer = run({"-C", source_path("."), "tests/unit"});
  EXPECT_EQ(answer.totals(), fmt::format("{} passed, 0 failed, 0 errored, 0 skipped", count));
  EXPECT_THAT(place(answer["unit_tests > Layers > TheCheckCanFail"]),
              testing::StartsWith("tests/unit/layers_test.cpp:"));
}

using Examples = GoTest;

TEST_F(Examples, AllPassAndDoctorFindsNoProblem) {
  box.copy("examples");
  box.remove("vscode-extension");
  box.remove("dotnet");
  // Its unit tests need the checkout's npm packages. Its hooks do not.
  box.remove("bible-extension/package.json");
  EXPECT_EQ(run().totals(), "25 passed, 0 failed, 0 errored, 1 skipped");
  const Answer doctor = assay({"doctor"});
  EXPECT_EQ(doctor.code, 0);
  EXPECT_THAT(doctor.output, testing::HasSubstr("go version go1."));
}

}  // namespace
}  // namespace assay::test
