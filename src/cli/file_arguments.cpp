#include "cli/file_arguments.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "interfaces/ecosystem.hpp"
#include "smoke/profile.hpp"

namespace assay::cli {
namespace {

/// The values of the ecosystems' options that can name a file.
std::vector<std::string*> files_among(RunOptions& options) {
  std::vector<std::string*> values;
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    auto& given = options.settings[std::string(ecosystem.name)].values;
    for (const SettingSpec& spec : ecosystem.settings) {
      const auto value = given.find(spec.name);
      if (value == given.end() || !contains(spec.placeholder, "FILE")) {
        continue;
      }
      if (auto* list = std::get_if<Strings>(&value->second)) {
        std::ranges::transform(*list, std::back_inserter(values), [](auto& each) { return &each; });
      } else {
        values.push_back(&std::get<std::string>(value->second));
      }
    }
  }
  return values;
}

}  // namespace

Arguments with_paths_from_root(Arguments arguments, const std::string& root,
                               const std::string& current) {
  // `-` is the standard input, and an empty name stands for a default.
  const auto move = [&](std::string& path) {
    if (!path.empty() && path != "-") {
      path = join_path(current, path);
    }
  };
  SmokeArguments& smoke = arguments.smoke;
  for (std::optional<std::string>* path :
       {&arguments.junit, &arguments.timings, &arguments.run.bench.save,
        &arguments.run.bench.against, &smoke.output, &smoke.against}) {
    if (*path) {
      move(**path);
      // Messages name these, and may advise removing them.
      if (current != "." && !(*path)->empty() && **path != "-") {
        **path = join_path(root, **path);
      }
    }
  }
  for (std::string* path : {&arguments.target, &smoke.path, &smoke.options.corpus_file}) {
    move(*path);
  }
  std::ranges::for_each(arguments.reports, move);
  if (!smoke::AppProfile::is_built_in(smoke.options.profile)) {
    move(smoke.options.profile);
  }
  for (std::string* value : files_among(arguments.run)) {
    if (is_file(join_path(join_path(root, current), *value))) {
      move(*value);
    }
  }
  return arguments;
}

}  // namespace assay::cli
