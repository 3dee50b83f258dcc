#include "ecosystems/go/project/package_graph.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/fs/files.hpp"
#include "base/text/json.hpp"
#include "ecosystems/go/project/includes.hpp"

namespace assay::go {
namespace {

Strings texts_of(const Json& entry, std::initializer_list<const char*> fields) {
  Strings texts;
  for (const char* field : fields) {
    append(texts, entry[field].texts());
  }
  return texts;
}

void add_embeds(const std::string& folder, const Strings& patterns, std::vector<Input>& inputs) {
  for (std::string_view pattern : patterns) {
    consume(pattern, "all:");
    inputs.push_back({folder, Input::Shape::pattern, std::string(pattern)});
  }
}

}  // namespace

std::optional<PackageGraph> PackageGraph::parse(std::string_view json,
                                                const Strings& compiler_flags) {
  // The objects follow each other, and only their own braces are not indented.
  const auto listed = Json::parse("[" + replace_all(json, "\n}\n{", "\n},{") + "]");
  if (!listed) {
    return std::nullopt;
  }
  PackageGraph graph;
  for (const Json& entry : listed->items()) {
    const std::string path = entry["ImportPath"].text();
    Package& package = graph.m_packages[path] = {.folder = entry["Dir"].text(),
                                                 .imports = entry["Imports"].texts(),
                                                 .manifests = entry["Module"]["GoMod"].texts(),
                                                 .ignored_files = entry["IgnoredGoFiles"].texts(),
                                                 .embeds = entry["EmbedPatterns"].texts(),
                                                 .test_embeds = entry["TestEmbedPatterns"].texts()};
    std::ranges::move(entry["XTestEmbedPatterns"].texts(), std::back_inserter(package.test_embeds));
    package.links_own_libraries =
        !entry["Standard"].is_true() &&
        (entry["CgoPkgConfig"].exists() ||
         std::ranges::any_of(entry["CgoLDFLAGS"].texts(), [](const auto& flag) {
           return contains(flag, "/") || flag.starts_with("-L") || flag.ends_with(".a");
         }));
    const Strings sources = texts_of(entry, {"CgoFiles", "CFiles", "CXXFiles", "MFiles", "HFiles",
                                             "SFiles", "SwigFiles", "SwigCXXFiles"});
    // Nobody edits the standard library or the module cache.
    package.can_include =
        !sources.empty() && !entry["Standard"].is_true() && !contains(package.folder, "@v");
    if (package.can_include) {
      Strings flags = texts_of(entry, {"CgoCPPFLAGS", "CgoCFLAGS", "CgoCXXFLAGS"});
      append(flags, compiler_flags);
      package.includes = included_by(package.folder, sources, flags);
    }
    if (!entry["ForTest"].exists()) {
      // `p` comes before `p.test`, which shares its folder.
      graph.m_import_paths.emplace(package.folder, path);
    }
  }
  return graph;
}

std::vector<const PackageGraph::Package*> PackageGraph::closure(const std::string& folder) const {
  const auto own = m_import_paths.find(folder);
  Strings pending =
      own == m_import_paths.end() ? Strings() : Strings{own->second, own->second + ".test"};
  std::unordered_set<const Package*> seen;
  while (!pending.empty()) {
    const auto next = m_packages.find(pending.back());
    pending.pop_back();
    if (next != m_packages.end() && seen.insert(&next->second).second) {
      append(pending, next->second.imports);
    }
  }
  return {seen.begin(), seen.end()};
}

std::map<std::string, std::vector<Input>> PackageGraph::includes(const std::string& folder) const {
  std::map<std::string, std::vector<Input>> found;
  const auto is_there = [](const Input& input) { return status_of(input.path).has_value(); };
  for (const Package* package : closure(folder)) {
    if (const auto path = m_import_paths.find(package->folder);
        path != m_import_paths.end() && std::ranges::any_of(package->includes, is_there)) {
      found[path->second] = package->includes;
    }
  }
  return found;
}

bool PackageGraph::can_include(const std::string& folder) const {
  return std::ranges::any_of(closure(folder), &Package::can_include);
}

bool PackageGraph::is_imported_back(const std::string& folder) const {
  const auto is_own = [&](const std::string& path) {
    const auto package = m_packages.find(path);
    return package != m_packages.end() && package->second.folder == folder;
  };
  return std::ranges::any_of(closure(folder), [&](const Package* package) {
    return package->folder != folder && std::ranges::any_of(package->imports, is_own);
  });
}

bool PackageGraph::knows_all_inputs(const std::string& folder) const {
  const auto packages = closure(folder);
  return !packages.empty() && std::ranges::none_of(packages, &Package::links_own_libraries);
}

std::vector<Input> PackageGraph::test_inputs(const std::string& folder) const {
  std::vector<Input> inputs{{folder, Input::Shape::files_in, std::string(k_source_endings)}};
  const std::string without_tests = fmt::format("!_test.go {}", k_source_endings);
  for (const Package* package : closure(folder)) {
    if (package->folder == folder) {
      add_embeds(folder, package->test_embeds, inputs);
    } else if (!package->folder.empty()) {
      inputs.push_back({package->folder, Input::Shape::files_in, without_tests});
    }
    add_embeds(package->folder, package->embeds, inputs);
    inputs.insert(inputs.end(), package->includes.begin(), package->includes.end());
    for (const std::string& manifest : package->manifests) {
      inputs.push_back({.path = manifest});
    }
  }
  return inputs;
}

Strings PackageGraph::ignored_files(const std::string& folder) const {
  const auto own = m_import_paths.find(folder);
  return own == m_import_paths.end() ? Strings() : m_packages.at(own->second).ignored_files;
}

}  // namespace assay::go
