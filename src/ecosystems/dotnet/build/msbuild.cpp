#include "ecosystems/dotnet/build/msbuild.hpp"

#include "base/fs/paths.hpp"
#include "sessions/runtime.hpp"

namespace assay::dotnet {
namespace {

/// Gives the folder that holds Build.proj.
Result<std::string> write_order(const std::string& scratch, const MsBuildOrder& order) {
  std::string list;
  for (const std::string& project : order.projects) {
    list += project + "\n";
  }
  return make_folders(scratch)
      .and_then([&] { return unpack_runtime("dotnet", scratch); })
      .and_then([&](const std::string& folder) {
        return write_file(join_path(folder, "projects.txt"), list).map([&] { return folder; });
      });
}

}  // namespace

std::string msbuild_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += contains("%$@';?*(),\"\n", {&c, 1}) ? fmt::format("%{:02X}", c) : std::string(1, c);
  }
  return escaped;
}

Task<BuildOutcome> run_msbuild(RunServices& services, const MsBuildOrder& order) {
  BuildOutcome outcome;
  const auto folder = write_order(services.scratch_path("msbuild"), order);
  if (!folder) {
    outcome.last_words = folder.error().message;
    co_return outcome;
  }
  Command command = order.command;
  append(command.arguments,
         {join_path(*folder, "Build.proj"), order.restores ? "-t:Restore;Build" : "-t:Build",
          "-nologo", "-verbosity:quiet", "-terminalLogger:off", "-nodeReuse:false",
          "-consoleLoggerParameters:ErrorsOnly;NoSummary;DisableConsoleColor",
          fmt::format("-maxCpuCount:{}", order.projects.size() > 1 ? services.parallelism() : 1)});
  const Captured built = co_await services.capture(command, Duration::zero());
  const std::string output = built.output + built.errors;
  outcome.errors = parse_build_errors(output, services.root());
  outcome.last_words = trim(output).empty() ? built.failure("MSBuild") + " without building it"
                                            : std::string(trim(output));
  const std::string reports = join_path(*folder, "reports");
  for (const FolderEntry& entry : list_folder(reports)) {
    outcome.reports.push_back(read_text(join_path(reports, entry.name)).value_or(""));
  }
  co_return outcome;
}

}  // namespace assay::dotnet
