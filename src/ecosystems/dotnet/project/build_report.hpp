#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"

namespace assay::dotnet {

/// What MSBuild said of one project for one target framework, once it had built it. See
/// runtime/dotnet/Report.targets. All paths are absolute.
struct BuildReport {
  std::string project;
  std::string framework;
  /// All of the project's, if it has a list.
  Strings frameworks;
  /// ".NETCoreApp" or ".NETFramework".
  std::string runtime;
  /// "Windows", say. Empty for any.
  std::string platform;
  std::string assembly;
  /// What the restore wrote.
  std::string assets;
  /// The folder of the SDK that built it.
  std::string sdk;
  bool is_program = false;
  bool is_test_project = false;
  /// It is a program for Microsoft.Testing.Platform.
  bool is_platform_application = false;
  std::string run_settings;
  /// The files that were compiled or copied, without those that the build made.
  Strings items;
  Strings references;
  /// What it was compiled against, if Expecto is among that.
  Strings libraries;
};

BuildReport parse_build_report(std::string_view text);

}  // namespace assay::dotnet
