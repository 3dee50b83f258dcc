#include "ecosystems/go/coverage/source_rules.hpp"

#include <algorithm>
#include <set>

#include "ecosystems/go/coverage/code_outline.hpp"
#include "ecosystems/go/project/package_graph.hpp"

namespace assay::go {
namespace {

/// The string literals that start with `prefix`, up to their closing quotes.
void add_literals(std::string_view text, std::string_view prefix, std::set<std::string>& found) {
  for (auto at = text.find(prefix); at != std::string_view::npos; at = text.find(prefix, at + 1)) {
    if (at > 0 && (text[at - 1] == '"' || text[at - 1] == '`')) {
      found.emplace(text.substr(at, text.find_first_of("\"`\n", at) - at));
    }
  }
}

}  // namespace

bool GoSourceRules::is_source(std::string_view file) const {
  static const Input sources{.filter = std::string(k_source_endings)};
  static const auto has_ending = name_filter(sources);
  return has_ending(file) && !file.starts_with("testdata/") && !contains(file, "/testdata/");
}

// A test's own log names what it opens. This is for what the log misses: `init`, TestMain, other
// programs, and a checkout in which nothing has run yet.
Strings GoSourceRules::files_of(const Project& project, VisibleFiles& files) const {
  const std::string& folder = project.name.folder;
  Strings found = files.files_in(folder);
  Strings sources;
  std::ranges::copy_if(found, std::back_inserter(sources),
                       [&](const std::string& file) { return is_source(file); });
  std::erase_if(
      found, [&](const std::string& file) { return is_source(file) || file.ends_with(".test"); });
  drop_reports(found, files.root(), folder, sources);
  const Strings inner = files.folders_in(folder);
  std::set<std::string> named{"testdata"};
  bool builds = false;
  for (const std::string& source : project.sources) {
    const std::string text = read_file(join_path(files.root(), source)).value_or("");
    builds = builds || (contains(text, R"("os/exec")") && contains(text, R"("go",)"));
    // The arguments of filepath.Join.
    add_literals(replace_all(text, R"(", ")", "/"), "../", named);
    add_literals(text, "../", named);
    add_literals(text, "./", named);
    for (const std::string& each : inner) {
      const std::string name(name_of(each));
      if (contains(text, '"' + name + '"') || contains(text, '"' + name + '/')) {
        named.insert(name);
      }
    }
  }
  for (const std::string& literal : named) {
    const std::string path = normal_path(join_path(folder, literal.substr(0, literal.find('*'))));
    if (path.starts_with("..") || is_within(folder, path)) {
      continue;
    }
    if (const auto status = status_of(join_path(files.root(), path));
        status && !files.ignores(path, status->type == FileType::folder)) {
      append(found, status->type == FileType::folder ? files.below(path) : Strings{path});
    }
  }
  // The go command can build any package, whatever the tests import.
  const std::string module(is_absolute(project.manifest) ? "." : parent_of(project.manifest));
  std::ranges::copy_if(
      builds ? files.below(module) : Strings(), std::back_inserter(found),
      [&](const std::string& file) { return is_source(file) && !file.ends_with("_test.go"); });
  return found;
}

std::optional<CodeOutline> GoSourceRules::outline(const std::string& file,
                                                  std::string_view text) const {
  return file.ends_with(".go") && !file.ends_with("_test.go") ? outline_functions(text)
                                                              : std::nullopt;
}

}  // namespace assay::go
