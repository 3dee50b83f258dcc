// What assay makes of the settings that `dotnet test` reads.
#include <gmock/gmock.h>

#include "ecosystems/dotnet/mtp/arguments.hpp"
#include "ecosystems/dotnet/project/commented_json.hpp"
#include "ecosystems/dotnet/project/global_json.hpp"
#include "ecosystems/dotnet/project/run_command.hpp"
#include "ecosystems/dotnet/run/nunit.hpp"
#include "ecosystems/dotnet/vstest/hang_timeout.hpp"
#include "support/sandbox.hpp"

namespace assay::dotnet {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(DotNetSettings, ACommandLineIsSplitAsDotNetSplitsIt) {
  EXPECT_THAT(split_command_line(R"( a  "b c"d 'e f' "" g\h \"i "j\\" "k""l")"),
              ElementsAre("a", "b cd", "'e", "f'", "", R"(g\h)", "\"i", "j\\", "k\"l"));
}

TEST(DotNetSettings, WhatStartsTheAssemblyIsKeptApartFromItsArguments) {
  const RunCommand command = run_command_of({.assembly = "/a b/T.dll",
                                             .is_platform_application = true,
                                             .run = {.command = "dotnet",
                                                     .arguments = R"(exec "/a b/T.dll" --one)",
                                                     .platform_arguments = "--two"}},
                                            "/sdk/dotnet");
  EXPECT_THAT(command.start, ElementsAre("/sdk/dotnet", "exec", "/a b/T.dll"));
  EXPECT_THAT(command.arguments, ElementsAre("--one", "--two"));
}

TEST(DotNetSettings, TheFirstLaunchProfileThatDotNetKnowsApplies) {
  const test::Sandbox box;
  box.write("T.run.json",
            "\xEF\xBB\xBF"
            R"({"profiles": { // as Visual Studio saves it
      "web": {"commandName": "IISExpress", "commandLineArgs": "--no"},
      "z": {"commandName": "Project", "commandLineArgs": "--url http://a/*b*/",
            "environmentVariables": {"A": "%NO%HOME% 5%"}},
      "a": {"commandName": "Project"}, /* the end */ }})");
  const RunProperties properties{
      .launch_settings = {box.path("none.json"), box.path("T.run.json")}};
  RunCommand command;
  ASSERT_TRUE(apply_launch_profile(command, properties, {{"HOME", "/h"}}));
  EXPECT_THAT(command.arguments, ElementsAre("--url", "http://a/*b*/"));
  EXPECT_EQ(command.variables, (Environment{{"A", "%NO/h 5%"}}));
  box.write("T.run.json", "{");
  EXPECT_THAT(apply_launch_profile(command, properties, {}).error().message,
              HasSubstr("T.run.json is not applied"));
}

TEST(DotNetSettings, ThePlatformsArgumentsAreSortedByWhatTheyDo) {
  const PlatformArguments sorted =
      sort_platform_arguments(split_command_line("--filter-not-trait a=b c=d --report-trx "
                                                 "--settings:x --seed 1 --treenode-filter=/a/* "
                                                 "--ignore-exit-code 2;8 --retry-failed-tests 3"))
          .value();
  EXPECT_THAT(sorted.filters, ElementsAre("--filter-not-trait", "a=b", "c=d"));
  EXPECT_THAT(sorted.for_runs, ElementsAre("--report-trx"));
  EXPECT_THAT(sorted.common, ElementsAre("--seed", "1"));
  EXPECT_EQ(sorted.settings + " " + sorted.tree_filter, "x /a/*");
  EXPECT_EQ(sorted.least_tests, 0);
  EXPECT_THAT(sorted.unheeded, ElementsAre("--retry-failed-tests", "--ignore-exit-code 2"));
  EXPECT_THAT(sort_platform_arguments({"--list-tests"}).error().message, HasSubstr("--list-tests"));
}

TEST(DotNetSettings, AFilterIsPutIntoNUnitsLanguage) {
  EXPECT_EQ(nunit_expression("TestCategory != Live&(Name~a.b | Kind=it's)"),
            R"(cat != 'Live' & ( name =~ 'a\\.b' | Kind == 'it\'s' ))");
  EXPECT_EQ(nunit_expression(R"(!(Cart)|FullyQualifiedName=T.M\(1\))"),
            "! ( test =~ 'Cart' ) | test == 'T.M(1)'");
}

TEST(DotNetSettings, AHangsLimitHasVsTestsUnits) {
  for (const char* text : {"90000", "90000ms", "90000 milliseconds", "90s", "90 Seconds", "1.5m",
                           "1.5min", "0.025h"}) {
    EXPECT_EQ(parse_hang_timeout(text).value(), std::chrono::seconds(90)) << text;
  }
  EXPECT_FALSE(parse_hang_timeout("soon"));
}

TEST(DotNetSettings, EachRollForwardPolicyLetsInItsOwnVersions) {
  const auto accepted = [](std::string_view more) {
    const Json sdk =
        parse_commented_json(fmt::format(R"({{"version": "8.0.201", {}}})", more)).value().value;
    Strings versions{"8.0.200", "8.0.201", "8.0.202", "8.0.300", "8.1.100", "9.0.100-rc.1"};
    std::erase_if(versions, [&](const auto& version) { return !accepts_sdk(sdk, version); });
    return join(versions, " ");
  };
  EXPECT_EQ(accepted(R"("rollForward": "disable")"), "8.0.201");
  EXPECT_EQ(accepted(""), "8.0.201 8.0.202");
  EXPECT_EQ(accepted(R"("rollForward": "latestFeature")"), "8.0.201 8.0.202 8.0.300");
  EXPECT_EQ(accepted(R"("rollForward": "minor")"), "8.0.201 8.0.202 8.0.300 8.1.100");
  EXPECT_THAT(accepted(R"("rollForward": "major")"), HasSubstr("9.0.100-rc.1"));
  EXPECT_EQ(accepted(R"("rollForward": "major", "allowPrerelease": false)"),
            "8.0.201 8.0.202 8.0.300 8.1.100");
}

}  // namespace
}  // namespace assay::dotnet
