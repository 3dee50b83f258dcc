#pragma once

#include "support/assay.hpp"

namespace assay::test {

/// Skipped where there is no .NET 10 SDK. Its projects restore their packages from NuGet.
class DotNetTest : public AssayTest {
 protected:
  static constexpr std::string_view k_xunit = R"(
    <PackageReference Include="Microsoft.NET.Test.Sdk" Version="18.12.0" />
    <PackageReference Include="xunit" Version="2.9.3" />
    <PackageReference Include="xunit.runner.visualstudio" Version="4.0.1" />)";
  static constexpr std::string_view k_nunit = R"(
    <PackageReference Include="Microsoft.NET.Test.Sdk" Version="18.12.0" />
    <PackageReference Include="NUnit" Version="5.0.0" />
    <PackageReference Include="NUnit3TestAdapter" Version="6.3.1" />)";
  static constexpr std::string_view k_mstest =
      R"(<PackageReference Include="MSTest" Version="4.5.3" />)";
  static constexpr std::string_view k_xunit_v3 =
      R"(<PackageReference Include="xunit.v3" Version="4.0.3" />)";
  static constexpr std::string_view k_program = "<OutputType>Exe</OutputType>";

  void SetUp() override;

  /// A project of tests/fixtures/dotnet.
  void add_fixture(std::string_view name) const;
  /// `name/name.csproj`, with `source` in `name/Tests.cs`.
  void write_csharp(std::string_view name, std::string_view items, std::string_view source,
                    std::string_view properties = "") const;
  /// `Specs/Specs.fsproj`, with `source` in `Specs/Tests.fs`.
  void write_expecto(std::string_view source, std::string_view version = "11.1.1") const;
  /// Whether MSBuild ran for this run.
  [[nodiscard]] bool builds(Strings arguments = {}) const;
};

}  // namespace assay::test
