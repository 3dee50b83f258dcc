#include "ecosystems/dotnet/project/finder.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace assay::dotnet {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DotNetFinder : public testing::Test {
 protected:
  static constexpr std::string_view k_tests = R"(<PackageReference Include="xUnit" />)";

  void write_project(std::string_view file, std::string_view content = k_tests) const {
    box.write(file, fmt::format("<Project><ItemGroup>{}</ItemGroup></Project>", content));
  }

  [[nodiscard]] std::vector<Project> projects(const Selection& selection = {}) const {
    FileIndex files(box.path(), {});
    return find_projects(files, selection);
  }

  [[nodiscard]] Strings found(const Selection& selection = {}) const {
    Strings paths;
    for (const Project& project : projects(selection)) {
      paths.push_back(project.name.folder);
    }
    return paths;
  }

  test::Sandbox box;
};

TEST_F(DotNetFinder, AnyWayToNameAFrameworkCounts) {
  write_project("Plain/A.csproj");
  write_project("Plain/B.VBPROJ");
  write_project("Plain/bin/Copy.csproj");
  box.write("Sdk/A.csproj", R"(<Project Sdk="MSTest.Sdk/4.0.0" />)");
  write_project("Paket/A.fsproj", "");
  box.write("Paket/paket.references", "\xEF\xBB\xBFgroup Test\r\n\r\n  Expecto\r\n");
  write_project("Shared/Directory.Build.props");
  write_project("Shared/In/A.csproj", "");
  write_project("Shared/Denied/A.csproj", "<IsTestProject>False</IsTestProject>");
  write_project("Library/A.csproj", R"(<PackageReference Include="xunit.assert" />)");
  EXPECT_THAT(found(), ElementsAre("Paket/A.fsproj", "Plain/A.csproj", "Plain/B.VBPROJ",
                                   "Sdk/A.csproj", "Shared/In/A.csproj"));
}

TEST_F(DotNetFinder, AConditionOrAReferenceCountsOnlyWithATellingName) {
  write_project("Directory.Build.props", R"(<PackageReference Include="NUnit" Condition="x" />)");
  write_project("Shop/Shop.csproj", "");
  write_project("Checks/Shop.Testing.csproj", "");
  EXPECT_THAT(found(), ElementsAre("Checks/Shop.Testing.csproj"));
}

TEST_F(DotNetFinder, APlainNameCountsByItself) {
  for (const char* name :
       {"A.Tests.Benchmarks", "B.Test", "CSpecs", "Latest", "Contests", "TestTools"}) {
    write_project(fmt::format("{}.csproj", name), "");
  }
  EXPECT_THAT(found(), ElementsAre("B.Test.csproj", "CSpecs.csproj"));
}

TEST_F(DotNetFinder, WhatTheSolutionLeavesOutHasToBeAskedFor) {
  write_project("In/A.csproj");
  write_project("Out/A.csproj");
  box.write("All.slnx", R"(<Solution><Project Path="In\A.csproj" /></Solution>)");
  EXPECT_THAT(found(), ElementsAre("In/A.csproj"));
  EXPECT_THAT(found({{{.path = "Out"}}}), ElementsAre("Out/A.csproj"));
  EXPECT_THAT(found({{{.text = "dotnet:Out/A.csproj::T"}}}), ElementsAre("Out/A.csproj"));
}

TEST_F(DotNetFinder, ABrokenSolutionIsReportedAndHidesNothing) {
  write_project("A/A.csproj");
  for (const char* name : {"B.sln", "B.slnx", "B.slnf"}) {
    box.write(name, "<{");
    ASSERT_THAT(found(), ElementsAre("A/A.csproj", name));
    FileIndex files(box.path(), {});
    EXPECT_THAT(check_presence(projects().at(1), files).error().message,
                HasSubstr(fmt::format("{} cannot be read", name)));
    box.remove(name);
  }
}

TEST_F(DotNetFinder, SourcesAreThoseThatMsBuildWouldTake) {
  for (const char* file : {"A/a.cs", "A/deep/b.cs", "A/obj/c.cs", "A/Data/x/d.cs", "Linked/e f.cs",
                           "B/used.fs", "B/unused.fs"}) {
    box.write(file, "");
  }
  write_project("A/A.csproj", fmt::format(R"({}<Compile Remove="Data\**" />
      <Compile Include="..\Linked\e%20f.cs" />)",
                                          k_tests));
  write_project("B/B.fsproj", fmt::format(R"({}<Compile Include="used.fs;gone.fs" />)", k_tests));
  EXPECT_THAT(projects().at(0).sources, ElementsAre("A/a.cs", "A/deep/b.cs", "Linked/e f.cs"));
  EXPECT_THAT(projects().at(1).sources, ElementsAre("B/used.fs"));
}

TEST_F(DotNetFinder, ProjectsThatReferToEachOtherAreFound) {
  write_project("A.Testing.csproj", R"(<ProjectReference Include="B.csproj" />
      <Import Project="A.Testing.csproj" />)");
  write_project("B.csproj",
                fmt::format(R"({}<ProjectReference Include="A.Testing.csproj" />)", k_tests));
  EXPECT_THAT(found(), ElementsAre("A.Testing.csproj", "B.csproj"));
}

}  // namespace
}  // namespace assay::dotnet
