#include "ecosystems/go/native_tests.hpp"

#include <map>
#include "base/fs/paths.hpp"
#include "ecosystems/go/project/module_setup.hpp"

namespace assay::go {

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request) {
  std::map<std::string, std::vector<const Project*>> modules;
  for (const Project* project : request.projects) {
    modules[request.files.absolute(project->manifest)].push_back(project);
  }
  std::vector<NativeTests> plans;
  for (const auto& [manifest, packages] : modules) {
    const ModuleSetup setup(Toolchain{"go"}, manifest, request.environment, request.settings, {});
    Command command{{"go", "test", "-json", "-count=1"}, setup.folder(), setup.environment()};
    const std::string folder = shorten_path(setup.folder(), request.files.root());
    // With a pattern, the go command also runs any package that assay has overlooked.
    if (!is_absolute(folder) && request.selection.takes_whole(folder)) {
      command.arguments.emplace_back("./...");
    } else {
      for (const Project* package : packages) {
        command.arguments.push_back(
            "./" + shorten_path(normal_path(request.files.absolute(package->name.folder)),
                                setup.folder()));
      }
    }
    append(command.arguments, setup.flags());
    plans.push_back({.projects = packages, .steps = {std::move(command)}, .prints_report = true});
  }
  return plans;
}

}  // namespace assay::go
