#include "support/dotnet.hpp"

#include <filesystem>

#include "base/text/regex.hpp"

namespace assay::test {
namespace {

constexpr std::string_view k_build_log = ".builds";

std::string project_text(std::string_view properties, std::string_view items) {
  return fmt::format(
      "<Project Sdk=\"Microsoft.NET.Sdk\">\n  <PropertyGroup>{}</PropertyGroup>\n"
      "  <ItemGroup>{}</ItemGroup>\n</Project>\n",
      properties, items);
}

}  // namespace

void DotNetTest::SetUp() {
  static const Regex new_enough(R"(^[1-9]\d\.)");
  environment["DOTNET_NOLOGO"] = "1";
  environment["DOTNET_CLI_TELEMETRY_OPTOUT"] = "1";
  if (!find_program("dotnet", environment) ||
      !new_enough.found_in(other({"dotnet", "--version"}).output)) {
    GTEST_SKIP() << "needs the .NET 10 SDK on PATH: see ./dev env";
  }
  box.write("Directory.Build.props",
            read_file(source_path("tests/fixtures/dotnet/Directory.Build.props")).value());
  box.write("Directory.Build.targets", fmt::format(R"(<Project>
    <Target Name="NoteBuild" BeforeTargets="BeforeBuild">
      <Touch Files="$(MSBuildThisFileDirectory){}" AlwaysCreate="true" ContinueOnError="true" />
    </Target>
  </Project>)",
                                                   k_build_log));
}

void DotNetTest::add_fixture(std::string_view name) const {
  std::filesystem::copy(source_path(fmt::format("tests/fixtures/dotnet/{}", name)), box.path(name));
}

void DotNetTest::write_csharp(std::string_view name, std::string_view items,
                              std::string_view source, std::string_view properties) const {
  box.write(fmt::format("{0}/{0}.csproj", name), project_text(properties, items));
  box.write(fmt::format("{}/Tests.cs", name), source);
}

void DotNetTest::write_expecto(std::string_view source, std::string_view version) const {
  const std::string items = fmt::format(
      R"(<Compile Include="Tests.fs" /><PackageReference Include="Expecto" Version="{}" />)",
      version);
  box.write("Specs/Specs.fsproj", project_text(k_program, items));
  box.write("Specs/Tests.fs", fmt::format("module Specs\nopen Expecto\n{}\n", source));
}

bool DotNetTest::builds(Strings arguments) const {
  box.remove(k_build_log);
  const Answer answer = run(std::move(arguments));
  EXPECT_FALSE(answer.lines("result").empty()) << answer.errors;
  return box.exists(k_build_log);
}

}  // namespace assay::test
