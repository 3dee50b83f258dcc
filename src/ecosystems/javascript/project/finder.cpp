#include "ecosystems/javascript/project/finder.hpp"

#include <algorithm>
#include <set>

#include "base/fs/paths.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

constexpr std::array k_frameworks{"mocha", "vitest", "@vscode/test-cli"};

bool has_configuration(const FileIndex::FolderListing& listing, const Json& manifest) {
  static const Regex name(R"(^(\.vscode-test|\.mocharc|vitest\.config)\.\w+$)");
  static const Regex command(R"(\b(_?mocha|vitest|vscode-test|[rR]un-?[tT]ests?)\b)");
  return std::ranges::any_of(listing.files,
                             [](const std::string& file) { return name.found_in(file); }) ||
         std::ranges::any_of(manifest["scripts"].members(), [](const auto& script) {
           return script.first.starts_with("test") && command.found_in(script.second.text());
         });
}

bool looks_like_test(const std::string& path) {
  static const Regex folder(R"((^|/)(tests?|__tests__|spec)/)");
  return node::is_named_as_test(path) || folder.found_in(path);
}

class Finder {
 public:
  Finder(FileIndex& files, const Selection& selection) : m_files(files), m_selection(selection) {}

  std::vector<Project> find() {
    search(".");
    std::ranges::sort(m_projects, {}, [](const Project& project) { return project.name.folder; });
    return std::move(m_projects);
  }

 private:
  static bool holds_no_tests(std::string_view name) {
    return is_one_of(lowercase(name),
                     {"fixture", "fixtures", "__fixtures__", "testfixture", "testfixtures",
                      "test-fixtures", "testdata", "vendor", "coverage"});
  }

  void search(const std::string& folder) {
    if (!m_selection.reaches(folder) || add_project(folder, false)) {
      return;
    }
    for (const std::string& name : m_files.list(folder).folders) {
      if (!holds_no_tests(name)) {
        search(join_path(folder, name));
      }
    }
  }

  /// Within another project, a package that only depends on a framework is run by that one.
  bool add_project(const std::string& folder, bool is_nested) {
    const FileIndex::FolderListing& listing = m_files.list(folder);
    if (!listing.has_file(node::k_manifest)) {
      return false;
    }
    const std::string absolute = m_files.absolute(folder);
    const auto read = node::read_manifest(absolute);
    const Json manifest = read.value_or(Json());
    const std::string broken_text =
        read ? "" : read_text(join_path(absolute, node::k_manifest)).value_or("");
    const bool is_configured = has_configuration(listing, manifest);
    const bool has_framework = std::ranges::any_of(k_frameworks, [&](const char* name) {
      return node::depends_on(manifest, name) || contains(broken_text, name);
    });
    if (!is_configured && (is_nested || !has_framework)) {
      return false;
    }
    const std::string name = manifest["name"].text();
    Project project{.name = {std::string(k_ecosystem_name), folder},
                    .label = name.empty() ? std::string(name_of(absolute)) : name,
                    .manifest = join_path(folder, node::k_manifest)};
    std::set<std::string> outputs;
    gather(folder, outputs, project.sources);
    const auto is_test = [&](const std::string& path) {
      return looks_like_test(shorten_path(path, folder));
    };
    if (is_configured || std::ranges::any_of(project.sources, is_test)) {
      m_projects.push_back(std::move(project));
    }
    return true;
  }

  void gather(const std::string& folder, std::set<std::string>& outputs, Strings& sources) {
    outputs.merge(outputs_named_in(m_files, folder));
    const FileIndex::FolderListing& listing = m_files.list(folder);
    for (const std::string& file : listing.files) {
      const bool is_compiled_in_place =
          file.ends_with("js") && listing.has_file(file.substr(0, file.size() - 2) + "ts");
      if (node::is_script(file) && !is_compiled_in_place && !file.starts_with('.') &&
          !file.ends_with(".min.js")) {
        sources.push_back(join_path(folder, file));
      }
    }
    for (const std::string& name : listing.folders) {
      const std::string path = join_path(folder, name);
      if (!holds_no_tests(name) && !outputs.contains(path) && !add_project(path, true)) {
        gather(path, outputs, sources);
      }
    }
  }

  FileIndex& m_files;
  const Selection& m_selection;
  std::vector<Project> m_projects;
};

}  // namespace

std::vector<Project> find_projects(FileIndex& files, const Selection& selection) {
  return Finder(files, selection).find();
}

std::set<std::string> outputs_named_in(FileIndex& files, const std::string& folder) {
  static const Regex out_dir(R"re("outDir"\s*:\s*"([^"]+)")re");
  std::set<std::string> outputs;
  for (const std::string& file : files.list(folder).files) {
    if (file == node::k_manifest) {
      for (const char* usual : {"out", "dist", "build"}) {
        outputs.insert(join_path(folder, usual));
      }
    } else if (matches_pattern(file, "tsconfig*.json")) {
      const std::string text = read_text(files.absolute(join_path(folder, file))).value_or("");
      if (const auto match = out_dir.find(text)) {
        outputs.insert(normal_path(join_path(folder, match->at(1))));
      }
    }
  }
  return outputs;
}

bool is_extension(const Json& manifest) {
  return manifest["engines"]["vscode"].exists();
}

Result<> check_installed(const std::string& folder, const Json& manifest) {
  for (const char* name : k_frameworks) {
    if (node::depends_on(manifest, name) && !node::installed_package(folder, name)) {
      return fail("{} depends on {}, which is not in node_modules: run `npm install` in {}",
                  node::k_manifest, name, folder);
    }
  }
  return {};
}

}  // namespace assay::javascript
