// What assay makes of the texts of MSBuild and the frameworks.
#include <gmock/gmock.h>

#include "ecosystems/dotnet/build/build_errors.hpp"
#include "ecosystems/dotnet/run/failure.hpp"

namespace assay::dotnet {
namespace {

using testing::HasSubstr;

TestResult failure_with(std::string_view message, std::string_view stack_trace = "") {
  TestResult result{.verdict = Verdict::failed};
  describe_failure(result, message, stack_trace, "/w");
  return result;
}

TEST(DotNetFailure, EachFrameworksComparisonIsRead) {
  for (const char* message :
       {"Assert.Equal() Failure: Values differ\r\nExpected: 42\r\nActual:   41",
        "Assert.Equal() Failure\n           ↓ (pos 1)\nExpected: 42\n     ↑ (pos 1)\nActual:   41",
        "  Expected: 42\n  But was:  41\n", "\nsum.\nexpected: 42\n  actual: 41",
        "Assert.AreEqual failed. Expected:<42 (System.Int32)>. Actual:<41 (System.Int64)>. ",
        "Expected to be 42\nbut found 41"}) {
    const Comparison found = failure_with(message).comparison.value_or(Comparison());
    EXPECT_EQ(found.expected + " " + found.actual, "42 41") << message;
  }
  EXPECT_FALSE(failure_with("Expected: nothing of the kind").comparison);
}

TEST(DotNetFailure, AMessageKeepsItsIndentation) {
  EXPECT_EQ(failure_with("\n \n  a\n  b \n").message, "  a\n  b");
}

TEST(DotNetFailure, ItsPlaceIsTheFirstFrameInTheWorkspace) {
  const TestResult result =
      failure_with("", R"(   at Xunit.Assert.Equal(Int32 a) in /_/src/A.cs:line 9
   at System.Linq.Enumerable.First()
--- End of stack trace from previous location ---
   at T.a (b) in c() in /w/A (x)/T.fs:line 12
   at T.M() in /w/A (x)/../U.fs:line 3)");
  EXPECT_EQ(result.location, (Location{"A (x)/T.fs", 12}));
  ASSERT_EQ(result.stack.size(), 2U);
  EXPECT_EQ(result.stack[1].location, (Location{"U.fs", 3}));
}

TEST(DotNetBuildErrors, EachKnowsItsProjectFrameworkAndLine) {
  const auto errors = parse_build_errors(
      "/w/A (x)/T.fs(3,5,3,9): error FS0039: Wert fehlt [/w/A "
      "(x)/A.fsproj::TargetFramework=net9.0]\n"
      "/w/B/B.csproj : error NU1101: Unable to find package X [TargetFramework=net8.0]\n",
      "/w");
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_EQ(errors[0].project + " " + errors[0].framework, "/w/A (x)/A.fsproj net9.0");
  EXPECT_EQ(errors[0].location, (Location{"A (x)/T.fs", 3}));
  EXPECT_EQ(errors[0].text, "A (x)/T.fs(3,5,3,9): error FS0039: Wert fehlt");
  EXPECT_EQ(errors[1].project + " " + errors[1].framework, "/w/B/B.csproj net8.0");
  EXPECT_THAT(build_failure(errors).message, HasSubstr("nuget.config"));
}

}  // namespace
}  // namespace assay::dotnet
