#include "adapters/dotnet/sdk.hpp"

#include "base/files.hpp"
#include "base/paths.hpp"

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
  return Installation{program, names.value()};
}

}  // namespace assay::dotnet
