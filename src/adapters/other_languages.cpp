#include "adapters/other_languages.hpp"

#include <map>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/regex.hpp"

namespace assay {
namespace {

struct OtherLanguage {
  std::string_view name;
  std::vector<std::string_view> endings;
  /// A pattern for the path of a test.
  const char* tests;
  /// Of which one marks a project's folder.
  std::vector<std::string_view> manifests;
  /// Tests that are no nearer to those than to this file may be run by assay after all.
  std::string_view run_under = "CMakeLists.txt";
  /// If the path does not tell, a pattern for the text.
  const char* content = nullptr;
};

const std::vector<OtherLanguage>& other_languages() {
  static const std::vector<OtherLanguage> languages{
      {"Python",
       {".py"},
       R"((^|/)(test_[^/]*|[^/]*_test|tests)\.py$)",
       {"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "manage.py"}},
      {.name = "Rust",
       .endings = {".rs"},
       .tests = "",
       .manifests = {"Cargo.toml"},
       .content = R"(#\[(\w+::)*(rs)?test\b|#\[cfg\(test\))"},
      {"Java",
       {".java"},
       R"((^|/)src/test/|Tests?\.java$)",
       {"pom.xml", "build.gradle", "build.gradle.kts"}},
      {"Kotlin",
       {".kt"},
       R"((^|/)src/\w*[tT]est/)",
       {"pom.xml", "build.gradle", "build.gradle.kts"}},
      {"Scala", {".scala"}, R"((^|/)src/test/)", {"build.sbt"}},
      {"Ruby", {".rb"}, R"(_(spec|test)\.rb$)", {"Gemfile"}},
      {"PHP", {".php"}, R"(Test\.php$)", {"composer.json"}},
      {"Swift", {".swift"}, R"(Tests\.swift$)", {"Package.swift"}},
      {"Dart", {".dart"}, R"(_test\.dart$)", {"pubspec.yaml"}},
      {"Elixir", {".exs"}, R"(_test\.exs$)", {"mix.exs"}},
      {"Bats", {".bats"}, "", {}},
      {"C or C++ without CMake",
       {".c", ".cc", ".cpp", ".cxx"},
       R"((^|/)(test_[^/]*|[^/]*_(unit)?test)\.\w+$)",
       {}},
      {"Go without a module", {".go"}, R"(_test\.go$)", {}, "go.mod"}};
  return languages;
}

/// The folder of a test's project, or "." if it has none. Nothing if assay may run it.
std::optional<std::string> project_of_test(FileIndex& files, const OtherLanguage& language,
                                           std::string_view path) {
  do {
    path = parent_of(path);
    const FileIndex::Listing& listing = files.list(std::string(path));
    if (std::ranges::any_of(language.manifests,
                            [&](std::string_view name) { return listing.has_file(name); })) {
      return std::string(path);
    }
    if (listing.has_file(language.run_under)) {
      return std::nullopt;
    }
  } while (path != ".");
  for (path = files.root(); path != parent_of(path); path = parent_of(path)) {
    if (is_file(join_path(path, language.run_under))) {
      return std::nullopt;
    }
  }
  return ".";
}

void add_tests_in(const OtherLanguage& language, FileIndex& files, const Strings& paths,
                  std::vector<LeftOut>& found) {
  // Most workspaces have none of its files, and need not pay for the patterns.
  std::optional<Regex> is_test;
  std::optional<Regex> holds_test;
  std::map<std::string, Strings> by_project;
  for (const std::string& path : paths) {
    if (std::ranges::count(language.endings, ending_of(path)) == 0) {
      continue;
    }
    const auto project = project_of_test(files, language, path);
    if (!project || (*project != "." && by_project.contains(*project))) {
      continue;
    }
    if (!is_test || !holds_test) {
      is_test.emplace(language.tests);
      holds_test.emplace(language.content == nullptr ? "" : language.content);
    }
    if (is_test->found_in(path) &&
        (language.content == nullptr ||
         holds_test->found_in(read_file(files.absolute(path)).value_or("")))) {
      by_project[*project].push_back(path);
    }
  }
  for (const auto& [project, tests] : by_project) {
    found.push_back({path_for_tests(project, tests), std::string(language.name)});
  }
}

}  // namespace

std::vector<LeftOut> tests_in_other_languages(FileIndex& files, const Strings& paths) {
  std::vector<LeftOut> found;
  for (const OtherLanguage& language : other_languages()) {
    add_tests_in(language, files, paths, found);
  }
  return found;
}

}  // namespace assay
