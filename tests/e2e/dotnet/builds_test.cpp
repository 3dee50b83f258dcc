// Solutions, builds, settings, and projects that cannot run.
#include <gmock/gmock.h>

#include "support/dotnet.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class DotNetBuilds : public DotNetTest {
 protected:
  void write_tests_of_a_library() const {
    write_csharp("Lib", "", "public static class Lib { public static int Answer => 42; }");
    write_csharp("A", fmt::format(R"({}<ProjectReference Include="..\Lib\Lib.csproj" />)", k_xunit),
                 R"(public class T {
                   [Xunit.Fact] public void Answers() => Xunit.Assert.Equal(42, Lib.Answer);
                 })");
  }

  static constexpr std::string_view k_one_test =
      "public class T { [Xunit.Fact] public void M() {} }";
};

TEST_F(DotNetBuilds, OnlyAChangeThatMsBuildCouldReadStartsOne) {
  write_tests_of_a_library();
  box.write("assay.toml", R"(affects_nothing = ["*.md"])");
  // The first build then also unpacks the packages, some of which hold sources.
  environment["NUGET_PACKAGES"] = box.path(".packages");
  EXPECT_TRUE(builds());
  box.write("A/README.md", "words");
  EXPECT_FALSE(builds());
  box.write("elsewhere/Other.cs", "class Other;");
  EXPECT_TRUE(builds()) << "a target could read it";

  box.edit_covertly("Lib/Tests.cs", "42", "41");
  EXPECT_EQ(list().verdicts().at("T > Answers"), "passed (stale)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"T > Answers", "failed"}}));
  box.write("A/deep/New.cs", "public class N { [Xunit.Fact] public void M() {} }");
  EXPECT_EQ(run().totals(), "1 passed, 1 failed, 0 errored, 0 skipped");

  box.edit("A/A.csproj", "<ItemGroup>",
           R"(<PropertyGroup><Far>../Far</Far></PropertyGroup><ItemGroup>
      <None Update="*.txt" CopyToOutputDirectory="Always" /><Compile Include="$(Far)/*.cs" />
      <None Include="../Data/**/*.json" CopyToOutputDirectory="Always" />)");
  box.write("Far/First.cs", "");
  EXPECT_TRUE(builds());
  for (const char* file : {"A/new.txt", "Data/deep/new.json", "Far/Second.cs"}) {
    box.write(file, "");
    EXPECT_TRUE(builds()) << file;
  }
  box.write("global.json", "{}");
  EXPECT_TRUE(builds());
  box.write("Directory.Packages.props", "<Project />");
  EXPECT_TRUE(builds());
  box.remove("A/bin");
  box.remove("A/obj");
  EXPECT_EQ(run().totals(), "1 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_FALSE(builds());
}

TEST_F(DotNetBuilds, AFailureNeverRunsOldBinaries) {
  write_tests_of_a_library();
  write_csharp("B", k_xunit, k_one_test);
  EXPECT_EQ(run().code, 0);
  box.edit("Lib/Tests.cs", "public static int Answer => 42;",
           "\npublic static int Answer => \"\";");
  environment["DOTNET_CLI_UI_LANGUAGE"] = "de";
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"T > Answers", "errored:build"}, {"T > M", "passed"}}));
  EXPECT_EQ(place(answer["T > Answers"]), "Lib/Tests.cs:2");
  EXPECT_THAT(answer["T > Answers"]["message"].text(),
              AllOf(HasSubstr("CS0029"), Not(HasSubstr(box.path()))));
  EXPECT_EQ(run({"A"}).verdicts(), (Verdicts{{"T > Answers", "errored:build"}}));
  box.edit("Lib/Tests.cs", "\"\"", "42");
  EXPECT_EQ(run().code, 0);
}

// microsoft/vstest#624
TEST_F(DotNetBuilds, SLOW_EachTargetFrameworkIsANode) {
  write_csharp("A", k_xunit, R"(public class T {
      [Xunit.Fact] public void Both() {
#if !NET10_0
        Xunit.Assert.Fail("older");
#endif
      }
#if NET10_0
      [Xunit.Fact] public void Newer() {}
#endif
    })",
               "<TargetFramework /><TargetFrameworks>net10.0;net9.0</TargetFrameworks>"
               "<RollForward>Major</RollForward>");
  const std::string guessed = list()["T > Both"]["id"].text();
  EXPECT_EQ(run({"--id", guessed}).verdicts(),
            (Verdicts{{"net10.0 > T > Both", "passed"}, {"net9.0 > T > Both", "failed"}}));
  EXPECT_EQ(run().totals(), "2 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({box.place_of("A/Tests.cs", "Newer")}).verdicts(),
            (Verdicts{{"net10.0 > T > Newer", "passed"}}));
  EXPECT_FALSE(list().verdicts().contains("net9.0 > T > Newer"));

  box.edit("A/Tests.cs", "Xunit.Assert.Fail", "Missing");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"net10.0 > T > Both", "passed"},
                                        {"net10.0 > T > Newer", "passed"},
                                        {"net9.0 > T > Both", "errored:build"}}));
  box.write("assay.toml", "[dotnet]\nframeworks = [\"net10.0\"]\n");
  box.remove("A/obj/Debug");
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_FALSE(box.exists("A/obj/Debug/net9.0"));
  EXPECT_FALSE(builds());
}

TEST_F(DotNetBuilds, SLOW_SettingsAreHonoured) {
  write_csharp("A", k_nunit, R"(using NUnit.Framework;
    public class T {
      [Test] public void Reads() => Console.Write(
#if RELEASE && EXTRA
        "release " +
#endif
        Environment.GetEnvironmentVariable("COLOUR") + " " + TestContext.Parameters["size"]);
      [Test, Category("slow")] public void Slow() {}
    })");
  const auto settings = [](std::string_view colour) {
    return fmt::format(
        "\xEF\xBB\xBF<RunSettings>\r\n<RunConfiguration><TestCaseFilter>Category!=slow"
        "</TestCaseFilter><EnvironmentVariables><COLOUR>{}</COLOUR></EnvironmentVariables>"
        "</RunConfiguration><TestRunParameters><Parameter name='size' value='3' />"
        "</TestRunParameters></RunSettings>",
        colour);
  };
  const auto said = [&] { return run({"--grep", "Reads"})["T > Reads"]["output"].text(); };
  box.write(".runsettings", settings("red"));
  environment["RunSettingsFilePath"] = box.path(".runsettings");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"T > Reads", "passed"}, {"T > Slow", "skipped"}}));
  EXPECT_EQ(said(), "red 3\n");
  EXPECT_EQ(run({box.place_of("A/Tests.cs", "void Slow")}).verdicts(),
            (Verdicts{{"T > Slow", "passed"}}));
  box.write("A/own.runsettings", settings("green"));
  box.edit(
      "A/A.csproj", "<PropertyGroup>",
      R"(<PropertyGroup><RunSettingsFilePath>$(MSBuildProjectDirectory)\own.runsettings</RunSettingsFilePath>)");
  EXPECT_EQ(said(), "green 3\n");
  box.write("ci.runsettings", settings("blue"));
  box.write("assay.toml", R"([dotnet]
    run_settings = "ci.runsettings"
    configuration = "Release"
    build_flags = ["-p:DefineConstants=EXTRA%3BRELEASE"])");
  EXPECT_EQ(said(), "release blue 3\n");
  box.edit("ci.runsettings", "Category!=", "(Category!=");
  const Answer unparsed = run();
  EXPECT_EQ(unparsed.code, 1) << unparsed.output;
  box.write("ci.runsettings", "<RunSettings>");
  EXPECT_THAT(assay({"run"}).errors, HasSubstr("ci.runsettings is not XML"));
}

TEST_F(DotNetBuilds, ASolutionAsVisualStudioSavesItWithALinkedFile) {
  const std::string items = fmt::format(R"({}<Compile Include="..\Shared\*.cs" />)", k_xunit);
  write_csharp("A (x) & B", items, "");
  write_csharp("B", items, "");
  write_csharp("Template", k_xunit, "does not compile");
  box.write("Shared/Linked.cs", k_one_test);
  box.write("B/B.csproj", "\xEF\xBB\xBF" + replace_all(box.read("B/B.csproj"), "\n", "\r\n"));
  box.write(
      "All.sln",
      "\xEF\xBB\xBF\r\nMicrosoft Visual Studio Solution File, Format Version 12.00\r\n"
      "Project(\"{2150}\") = \"folder\", \"folder\", \"{1}\"\r\nEndProject\r\n"
      "Project(\"{FAE0}\") = \"A\", \"A (x) & B\\A (x) & B.csproj\", \"{2}\"\r\nEndProject\r\n"
      "Project(\"{FAE0}\") = \"B\", \"B\\B.csproj\", \"{3}\"\r\nEndProject\r\n");
  box.write("Some.slnf", R"({"solution":{"path":"All.sln","projects":["B\\B.csproj"]}})");
  EXPECT_EQ(run().totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({"Shared/Linked.cs:1"}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
  const auto results = run({"Some.slnf"}).lines("result");
  ASSERT_EQ(results.size(), 1U);
  EXPECT_EQ(results[0]["id"].text(), "dotnet:B/B.csproj::T::M");
  EXPECT_THAT(assay({"doctor"}).output,
              HasSubstr("Template/Template.csproj (outside the solution)"));
}

TEST_F(DotNetBuilds, ASolutionMatchesIfAnyOfItsProjectsHasTests) {
  box.copy("examples/dotnet", "shop");
  EXPECT_EQ(list({"shop/Shop.slnx"}).code, 0);
  box.write("None.slnx", R"(<Solution><Project Path="shop/Shop/Shop.csproj" /></Solution>)");
  EXPECT_EQ(list({"shop/Shop.slnx", "None.slnx"}).errors,
            "assay: no test is in 'None.slnx': see `assay list`\n");
}

TEST_F(DotNetBuilds, EachBadProjectSaysWhyAndTheOthersRun) {
  write_csharp("Good", k_xunit, k_one_test);
  write_csharp(
      "Unrestorable",
      fmt::format(R"({}<PackageReference Include="xunit.core" Version="[99.0.0]" />)", k_xunit),
      k_one_test);
  write_csharp("NoAdapter", R"(<PackageReference Include="xunit" Version="2.9.3" />)", k_one_test);
  write_csharp("NoHost", k_xunit, k_one_test);
  box.edit("NoHost/NoHost.csproj", "</Project>",
           R"x(<Target Name="AskForTooMuch" AfterTargets="Build">
      <WriteLinesToFile File="$(ProjectRuntimeConfigFilePath)" Overwrite="true"
        Lines='{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"99.0.0"}}}' />
    </Target></Project>)x");
  write_csharp("NoTests", k_xunit, "");
  write_csharp("Helpers", R"(<PackageReference Include="NUnit" Version="5.0.0" />)", "class H;");
  std::string solution = "<Solution><Folder Name='/tests/'>";
  for (const char* name :
       {"Good", "Unrestorable", "NoAdapter", "NoHost", "NoTests", "Helpers", "Gone"}) {
    solution += fmt::format("<Project Path='{0}\\{0}.csproj' />", name);
  }
  box.write("All.slnx", solution + "</Folder></Solution>");
  const Answer answer = run();
  std::map<std::string, std::string> told;
  for (const Json& result : answer.lines("result")) {
    told[result["path"].texts().at(0)] += result["verdict"].text() + " " + result["message"].text();
  }
  EXPECT_EQ(answer.code, 1);
  EXPECT_EQ(told.size(), 5U) << answer.output;
  EXPECT_EQ(told["Good"], "passed ");
  EXPECT_THAT(told["Unrestorable"], AllOf(HasSubstr("xunit.core"), HasSubstr("nuget.config")));
  EXPECT_THAT(told["NoAdapter"], HasSubstr("Microsoft.NET.Test.Sdk and xunit.runner.visualstudio"));
  EXPECT_THAT(told["NoHost"], AllOf(HasSubstr("99.0.0"), HasSubstr("install")));
  EXPECT_THAT(told["Gone"],
              AllOf(HasSubstr("All.slnx names Gone/Gone.csproj"), HasSubstr("remove")));
  EXPECT_THAT(answer.output, HasSubstr("NoTests/NoTests.csproj has no tests"));
  EXPECT_NE(run({"NoTests"}).code, 0);
}

TEST_F(DotNetBuilds, SLOW_WhatOnlyDotNetTestDoesIsNamed) {
  write_csharp("Logs", k_xunit, k_one_test, "<VSTestLogger>trx</VSTestLogger>");
  box.edit("Logs/Logs.csproj", "</Project>",
           R"(<Target Name="Start" BeforeTargets="VSTest" /></Project>)");
  write_csharp("Off.Tests", k_xunit, "public class Off { [Xunit.Fact] public void M() {} }",
               "<IsTestProject Condition=\"'$(OS)' != 'Windows_NT'\">false</IsTestProject>");
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"T > M", "passed"}}));
  EXPECT_THAT(answer.output, AllOf(HasSubstr("Logs/Logs.csproj sets VSTestLogger"),
                                   HasSubstr("before or after `VSTest`"),
                                   HasSubstr("its IsTestProject is false")));
}

TEST_F(DotNetBuilds, SLOW_OnlyAFrameworkThatCannotStartHereIsRefused) {
  write_csharp("A", k_xunit, k_one_test,
               "<TargetFramework /><TargetFrameworks>net10.0-windows;net472</TargetFrameworks>"
               "<ImplicitUsings>disable</ImplicitUsings>");
  box.write("tools/.keep", "");
  for (const char* tool : {"dotnet", "git", "sh"}) {
    ASSERT_TRUE(make_symbolic_link(find_program(tool, environment).value(),
                                   box.path(fmt::format("tools/{}", tool))));
  }
  environment["PATH"] = box.path("tools");
  const Answer answer = run({"A/Tests.cs:1"});
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"net10.0-windows > T > M", "passed"}, {"net472", "errored:build"}}));
  EXPECT_THAT(answer["net472"]["message"].text(), HasSubstr("needs Mono, which is not on PATH"));
}

TEST_F(DotNetBuilds, SLOW_TheExamplePasses) {
  box.remove("Directory.Build.props");
  box.copy("examples/dotnet");
  EXPECT_EQ(run().totals(), "6 passed, 0 failed, 0 errored, 0 skipped");
  EXPECT_EQ(assay({"doctor"}).code, 0);
}

TEST_F(DotNetBuilds, WithoutAnSdkTheTestsAreStillListed) {
  write_csharp("A", k_xunit, k_one_test);
  box.write("global.json", R"({"sdk":{"version":"99.0.100"}})");
  EXPECT_THAT(run()["T > M"]["message"].text(),
              AllOf(HasSubstr("99.0.100"), HasSubstr("global.json")));
  environment["PATH"] = box.path("nothing");
  const Answer answer = assay({"run"});
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("install the .NET SDK"));
  EXPECT_TRUE(list().verdicts().contains("T > M"));
}

}  // namespace
}  // namespace assay::test
