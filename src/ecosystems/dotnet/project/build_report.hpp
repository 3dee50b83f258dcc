#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/environment.hpp"
#include "base/text/text.hpp"

namespace assay::dotnet {

/// What `dotnet test` tells VSTest of a project.
struct VsTestProperties {
  std::string run_settings;
  std::string filter;
  /// Each is `Section.Name=value`, or sets a parameter.
  Strings overrides;
  Strings adapter_folders;
  std::string results_folder;
  std::string console;
  /// As it is written. Empty if tests have no limit.
  std::string hang_timeout;
  /// The names of those that ask for reports, dumps and the like.
  Strings unheeded;

  /// Whether they bear on which tests run, or on what those see.
  [[nodiscard]] bool shape_a_run() const {
    return !run_settings.empty() || !filter.empty() || !overrides.empty();
  }
};

/// How `dotnet run` and `dotnet test` start a project that is a program.
struct RunProperties {
  std::string command;
  /// One line, as is `platform_arguments`. They may include those.
  std::string arguments;
  std::string folder;
  /// The files that may hold its launch profiles. The first that exists does.
  Strings launch_settings;
  std::string platform_arguments;
  /// Microsoft.Testing.Platform has put itself in place of the `VSTest` target.
  bool replaces_vstest = false;
  /// For that case.
  Environment variables;
  /// It makes that target fail, as its version 2 does from SDK 10 on.
  bool forbids_vstest = false;
};

struct FileCopy {
  std::string from;
  std::string to;
};

/// How MSBuild makes a project's assembly of its C# files.
struct Compilation {
  /// Those of the compiler. Empty if it had nothing to do.
  Strings arguments;
  /// The files that nothing but the compiler reads.
  Strings sources;
  /// The references and analyzers that come from no package.
  Strings assemblies;
  /// What the compiler writes, and where that goes.
  std::vector<FileCopy> products;
  /// What is put beside the assembly, and comes from no package.
  std::vector<FileCopy> libraries;
  /// The reference assembly, which has no bodies. Empty if there is none.
  std::string declarations;
  /// It may use the SDK's compiler server.
  bool is_shared = false;
  /// It has another compiler, or makes further files of the assembly.
  bool is_unusual = false;
};

/// What MSBuild said of one project for one target framework, once it had built it. See
/// runtime/dotnet/Report.targets. All paths are absolute.
struct BuildReport {
  std::string project;
  std::string framework;
  /// All of the project's, if it has a list.
  Strings frameworks;
  /// ".NETCoreApp" or ".NETFramework".
  std::string runtime;
  std::string assembly;
  /// What the restore wrote.
  std::string assets;
  /// The folder of the SDK that built it.
  std::string sdk;
  /// The reference assemblies of the runtime on which that SDK's own programs run.
  std::string sdk_libraries;
  bool is_program = false;
  /// Nothing if the project does not say.
  std::optional<bool> is_test_project;
  /// It is a program for Microsoft.Testing.Platform.
  bool is_platform_application = false;
  /// Its target frameworks may be tested at the same time.
  bool allows_parallel = true;
  VsTestProperties vstest;
  RunProperties run;
  /// The files that were compiled or copied, without those that the build made.
  Strings items;
  Strings references;
  /// What it was compiled against, if Expecto is among that.
  Strings libraries;
  /// The major one.
  int sdk_version = 0;
  Compilation compilation;

  [[nodiscard]] bool needs_mono() const { return runtime == ".NETFramework"; }
};

BuildReport parse_build_report(std::string_view text);
/// Gives a report the compiler's arguments from an earlier one, if it has none itself.
std::string with_arguments_of(std::string_view earlier, std::string text);

}  // namespace assay::dotnet
