// How the `dotnet` command starts a project that is a program.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "ecosystems/dotnet/project/build_report.hpp"

namespace assay::dotnet {

struct RunCommand {
  /// Up to the assembly, if something else starts that.
  Strings start;
  /// The program's own.
  Strings arguments;
  std::string folder;
  Environment variables;
};

/// By the rules of .NET's `ProcessStartInfo`, which knows only double quotes.
Strings split_command_line(std::string_view line);
/// Its folder is empty unless the project names one.
RunCommand run_command_of(const BuildReport& report, const std::string& dotnet);
/// Adds the arguments and variables of the project's first launch profile, if it has any.
Result<> apply_launch_profile(RunCommand& command, const RunProperties& properties,
                              const Environment& environment);

}  // namespace assay::dotnet
