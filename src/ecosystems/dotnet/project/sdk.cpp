#include "ecosystems/dotnet/project/sdk.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay::dotnet {

Result<Installation> find_installation(const Environment& environment) {
  constexpr std::string_view k_remedy = "install the .NET SDK, version 8 or later";
  const auto found = find_program("dotnet", environment);
  if (!found) {
    return fail(".NET projects need the dotnet command, which is not on PATH: {}", k_remedy);
  }
  const std::string program = real_path(*found).value_or(*found);
  const std::string_view home = parent_of(program);
  const auto sdks = list_folder(join_path(home, "sdk"));
  // A wrapper script has neither folder beside it.
  if (sdks.empty() && is_folder(join_path(home, "host/fxr"))) {
    return fail("{} has a .NET runtime but no SDK: {}", home, k_remedy);
  }
  Hasher names;
  for (const FolderEntry& sdk : sdks) {
    names.add(sdk.name);
  }
  Installation installation{program, names.value(), environment};
  // Mapping compiled code twice takes a fifth of the time of a process that is mostly start-up.
  installation.environment.insert({{"DOTNET_EnableWriteXorExecute", "0"},
                                   {"DOTNET_NOLOGO", "1"},
                                   {"DOTNET_CLI_TELEMETRY_OPTOUT", "1"}});
  if (!sdks.empty()) {
    // Some adapters start the tests' own program, which has to find the same runtime.
    installation.environment.emplace("DOTNET_ROOT", home);
  }
  return installation;
}

}  // namespace assay::dotnet
