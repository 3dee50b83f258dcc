#include "ecosystems/dotnet/run/coverlet.hpp"

#include "base/fs/paths.hpp"
#include "importers/imported_run.hpp"

namespace assay::dotnet {
namespace {

/// Empty if it is not there. A deterministic build names the repository's top `/_/`.
std::string source_named(std::string_view name, const Strings& folders, const std::string& root) {
  for (const std::string& folder : folders) {
    const std::string full = normal_path(join_path(folder, name));
    std::string_view inner = full;
    const bool is_mapped = consume(inner, "/_/");
    for (std::string_view top = root; top != parent_of(top); top = parent_of(top)) {
      if (const std::string path = join_path(top, inner); is_within(path, root) && is_file(path)) {
        return shorten_path(path, root);
      }
      if (!is_mapped) {
        break;
      }
    }
  }
  return "";
}

}  // namespace

Result<std::string> collector_folder(const BuildReport& report) {
  const Json assets = Json::parse(read_file(report.assets).value_or("")).value_or(Json());
  for (const auto& [name, library] : assets["libraries"].members()) {
    if (!lowercase(name).starts_with("coverlet.collector/")) {
      continue;
    }
    for (const auto& [packages, unused] : assets["packageFolders"].members()) {
      const Strings found = expand_pattern(normal_path(join_path(packages, library["path"].text())),
                                           "build/*/coverlet.collector.dll");
      const auto fitting = std::ranges::find(found, report.framework, [](const std::string& path) {
        return name_of(parent_of(path));
      });
      if (!found.empty()) {
        return std::string(parent_of(fitting == found.end() ? found.back() : *fitting));
      }
    }
  }
  return fail("it lacks coverlet. In its folder, run `dotnet add package coverlet.collector`");
}

Result<> collect_through_vstest(Assembly& assembly, const std::string& folder) {
  return collector_folder(assembly.report).map([&](const std::string& collector) {
    assembly.run_settings.collect_coverage(collector, folder);
  });
}

Result<> collect_through_platform(Assembly& assembly, const std::string& folder) {
  if (has_file(assembly, "coverlet.MTP.dll")) {
    assembly.run_flags = {"--coverlet", "--coverlet-output-format", "cobertura"};
  } else if (has_file(assembly, "Microsoft.Testing.Extensions.CodeCoverage.dll")) {
    assembly.run_flags = {"--coverage", "--coverage-output-format", "cobertura"};
  } else {
    return fail("it lacks coverlet. In its folder, run `dotnet add package coverlet.MTP`");
  }
  append(assembly.run_flags, {"--results-directory", folder});
  return {};
}

Result<std::vector<FileCoverage>> read_reports(const std::string& folder, const std::string& root) {
  Strings reports = expand_pattern(folder, "*cobertura*.xml");
  append(reports, expand_pattern(folder, "*/*cobertura*.xml"));
  if (reports.empty()) {
    return fail("its coverage tool wrote no report. See what it says under `dotnet test`");
  }
  std::vector<FileCoverage> files;
  for (const std::string& report : reports) {
    auto more = read_file(report).and_then(read_report);
    if (!more) {
      return fail("its report is damaged, at {}. Run it again", more.error().message);
    }
    more->source_folders.emplace_back("/");
    for (auto& [name, regions] : more->coverage) {
      // What builds generate is no source.
      const std::string file = source_named(name, more->source_folders, root);
      if (!file.empty() && !contains("/" + file, "/obj/")) {
        files.push_back({file, std::move(regions)});
      }
    }
  }
  return files;
}

}  // namespace assay::dotnet
