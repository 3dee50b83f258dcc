#include "ecosystems/go/coverage/untested.hpp"

#include <map>

#include "base/async/loop.hpp"
#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/coverage/cover_profile.hpp"

namespace assay::go {
namespace {

/// The folders with Go files that `./...` covers, each with whether it has tests.
void find_packages(const std::string& folder, std::map<std::string, bool>& packages) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (entry.name.starts_with('.') || entry.name.starts_with('_')) {
      continue;
    }
    if (entry.name.ends_with(".go")) {
      packages[folder] |= entry.name.ends_with("_test.go");
    } else if (entry.type == FileType::folder &&
               !is_one_of(entry.name, {"testdata", "vendor", "node_modules"})) {
      find_packages(path, packages);
    }
  }
}

}  // namespace

Task<> measure_untested(RunServices& services, ProjectContext& context, const ModuleSetup& setup) {
  std::map<std::string, bool> packages;
  co_await offload([&] { find_packages(setup.folder(), packages); });
  if (std::ranges::all_of(packages, [](const auto& package) { return package.second; })) {
    co_return;
  }
  const Lease slot = co_await services.build_slot();
  const Command query = setup.untested_command();
  const Captured listed = co_await services.capture(query, Duration::zero());
  const auto lines = split_lines(listed.output);
  Strings untested(lines.begin(), lines.end());
  std::erase(untested, "");
  if (untested.empty()) {
    co_return;
  }
  const std::string profile = services.scratch_path("cover.out");
  const Command command = setup.zero_profile_command(untested, profile);
  // One that does not build errs the run by itself.
  co_await services.capture(command, Duration::zero());
  Result<std::vector<FileCoverage>> coverage;
  co_await offload([&] {
    coverage =
        ProfileReader(services.root(), setup.modules()).read(read_file(profile).value_or(""));
  });
  if (coverage) {
    context.record({.coverage = std::move(*coverage)});
  }
}

}  // namespace assay::go
