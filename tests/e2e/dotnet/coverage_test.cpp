#include <gmock/gmock.h>

#include "support/coverage.hpp"
#include "support/dotnet.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class DotNetCoverage : public DotNetTest {
 protected:
  void write_library() const {
    write_csharp("Calc", "", R"(public static class Calc {
      public static int Sign(int n) {
        if (n < 0)
          return -1;
        return 1;
      }
    })");
  }

  void write_tests(std::string_view name, const std::string& items,
                   std::string_view properties = "") const {
    write_csharp(name, items + R"(<ProjectReference Include="../Calc/Calc.csproj" />)",
                 "public class T { [Xunit.Fact] public void Signs() => Xunit.Assert.Equal(1, "
                 "Calc.Sign(2)); }",
                 properties);
  }

  void expect_coverage() const {
    const Answer answer = run({"--coverage"});
    EXPECT_EQ(answer.totals(), "1 passed, 0 failed, 0 errored, 0 skipped") << answer.output;
    EXPECT_EQ(answer.errors, "");
    const Json report = coverage({"Calc"}).json();
    EXPECT_EQ(share(report), "4/5");
    EXPECT_EQ(share(report, "branches"), "1/2");
    EXPECT_EQ(share(report, "functions"), "1/1");
    EXPECT_THAT(names_in(run({"--affected"})), IsEmpty());
    EXPECT_EQ(run().code, 0);
    EXPECT_EQ(share(coverage({"Calc"}).json()), "4/5");

    box.write("Tests/Dies.cs", R"(public class D { [Xunit.Fact] public void Dies() =>
      System.Diagnostics.Process.GetCurrentProcess().Kill(); })");
    const Answer crashed = run({"--coverage"});
    EXPECT_EQ(crashed.totals(), "1 passed, 0 failed, 1 errored, 0 skipped");
    EXPECT_THAT(crashed.errors, HasSubstr("ended early"));
    EXPECT_THAT(shares(coverage({"Calc"})), IsEmpty());
  }
};

TEST_F(DotNetCoverage, CoverletCollectsThroughVSTest) {
  write_library();
  write_tests("Tests", std::string(k_xunit) +
                           R"(<PackageReference Include="coverlet.collector" Version="10.1.1" />)");
  expect_coverage();
}

TEST_F(DotNetCoverage, SLOW_CoverletCollectsThroughTheTestingPlatform) {
  write_library();
  write_tests(
      "Tests",
      std::string(k_xunit_v3) + R"(<PackageReference Include="coverlet.MTP" Version="10.1.1" />)",
      k_program);
  expect_coverage();
}

TEST_F(DotNetCoverage, CoverletMeasuresExpecto) {
  write_library();
  write_expecto(R"(
[<Tests>]
let signs = test "Signs" { Expect.equal (Calc.Sign 2) 1 "" }
[<EntryPoint>]
let main arguments = runTestsInAssemblyWithCLIArgs [] arguments)");
  box.edit("Specs/Specs.fsproj", "<ItemGroup>", R"(<ItemGroup>
    <ProjectReference Include="../Calc/Calc.csproj" />
    <PackageReference Include="coverlet.collector" Version="10.1.1" />)");
  for (const char* version :
       is_full_run() ? std::vector{"10.1.1", "6.0.4"} : std::vector{"10.1.1"}) {
    box.write("Specs/Specs.fsproj", replace_all(box.read("Specs/Specs.fsproj"), "10.1.1", version));
    const Answer answer = run({"--coverage"});
    EXPECT_EQ(answer.totals(), "1 passed, 0 failed, 0 errored, 0 skipped") << answer.output;
    EXPECT_EQ(answer.errors, "");
    const Json report = coverage({"Calc"}).json();
    EXPECT_EQ(share(report), "4/5") << version;
    EXPECT_EQ(share(report, "branches"), "1/2");
  }
  if (is_full_run()) {
    box.edit("Specs/Tests.fs", "[<Tests>]",
             "[<Tests>]\nlet dies = test \"Dies\" { exit 0 }\n[<Tests>]");
    const Answer crashed = run({"--coverage"});
    EXPECT_EQ(crashed.totals(), "1 passed, 0 failed, 1 errored, 0 skipped");
    EXPECT_THAT(crashed.errors, HasSubstr("ended early"));
  }
}

TEST_F(DotNetCoverage, WithoutCoverletTestsRunAndAffectedFollowsProjects) {
  write_library();
  write_tests("Tests", std::string(k_xunit));
  write_csharp("Apart", k_xunit, "public class A { [Xunit.Fact] public void Holds() {} }");
  const Answer answer = run({"--coverage"});
  EXPECT_EQ(answer.code, 0);
  EXPECT_THAT(answer.errors, HasSubstr("dotnet add package coverlet.collector"));
  EXPECT_EQ(coverage().code, 3);
  box.edit("Calc/Tests.cs", "return 1", "return 2");
  EXPECT_THAT(names_in(run({"--affected"})), ElementsAre(HasSubstr("Signs")));
}

}  // namespace
}  // namespace assay::test
