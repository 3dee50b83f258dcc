#include "engine/workspace/other_languages.hpp"

#include <map>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay {
namespace {

constexpr std::string_view k_cmake_list = "CMakeLists.txt";

struct OtherLanguage {
  std::string_view name;
  std::vector<std::string_view> endings;
  /// Patterns for the path of a test, and for its text.
  const char* tests;
  const char* content;
  /// Of which one marks a project's folder.
  std::vector<std::string_view> manifests;
  /// A pattern for the arguments with which a CMake script adds such a test. Null if any may.
  const char* in_cmake;
};

const std::vector<OtherLanguage>& other_languages() {
  const std::vector<std::string_view> jvm{"pom.xml", "build.gradle", "build.gradle.kts"};
  static const std::vector<OtherLanguage> languages{
      {"Python",
       {".py"},
       R"((^|/)(test_[^/]*|[^/]*_test|tests)\.py$)",
       R"(\bdef test|\b(unittest|pytest)\b)",
       {"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "manage.py"},
       R"(python|pytest|\.py\b)"},
      {"Rust", {".rs"}, "", R"(#\[(\w+::)*(rs)?test\b|#\[cfg\(test\))", {"Cargo.toml"}, "cargo"},
      {"Java", {".java"}, R"((^|/)src/test/|Tests?\.java$)", "", jvm, "java|mvn|gradle"},
      {"Kotlin", {".kt"}, R"((^|/)src/\w*[tT]est/)", "", jvm, "mvn|gradle"},
      {"Scala", {".scala"}, R"((^|/)src/test/)", "", {"build.sbt"}, "sbt"},
      {"Ruby", {".rb"}, R"(_(spec|test)\.rb$)", "", {"Gemfile"}, "ruby|rspec"},
      {"PHP", {".php"}, R"(Test\.php$)", "", {"composer.json"}, "php"},
      {"Swift", {".swift"}, R"(Tests\.swift$)", "", {"Package.swift"}, "swift"},
      {"Dart", {".dart"}, R"(_test\.dart$)", "", {"pubspec.yaml"}, "dart"},
      {"Elixir", {".exs"}, R"(_test\.exs$)", "", {"mix.exs"}, "mix"},
      {"Bats", {".bats"}, "", "", {}, "bats"},
      {"C or C++ without CTest",
       {".c", ".cc", ".cpp", ".cxx"},
       R"((^|/)tests?/|(^|/)(test_[^/]*|[^/]*_(unit)?test)\.\w+$)",
       R"(\b(TEST(_[FP])?|\w*TEST_CASE\w*|SCENARIO|START_TEST|main)\s*\()",
       {},
       nullptr}};
  return languages;
}

/// Looks for the tests of one language.
class LanguageSurvey {
 public:
  LanguageSurvey(const OtherLanguage& language, FileIndex& files,
                 const std::set<std::string>& manifests)
      : m_language(language),
        m_files(files),
        m_manifests(manifests),
        m_is_test(language.tests),
        m_holds_test(language.content),
        m_adds_test(language.in_cmake == nullptr
                        ? ""
                        : fmt::format(R"((?i)test\w*\s*\([^)]*({}))", language.in_cmake).c_str()) {}

  void take(const std::string& path) {
    const auto project = m_is_test.found_in(path) ? project_of(path) : std::nullopt;
    if (project && (*project == "." || !m_by_project.contains(*project)) &&
        m_holds_test.found_in(read_file(m_files.absolute(path)).value_or(""))) {
      m_by_project[*project].push_back(path);
    }
  }

  void add_to(std::vector<LeftOut>& found) const {
    for (const auto& [project, tests] : m_by_project) {
      add_left_out({project, std::string(m_language.name)}, tests, found);
    }
  }

 private:
  /// The folder of a test's project, or "." if it has none. Nothing if assay may run the test.
  std::optional<std::string> project_of(std::string folder) {
    std::string project;
    bool is_added = false;
    do {
      folder = std::string(parent_of(folder));
      const FileIndex::FolderListing& listing = m_files.list(folder);
      const std::string script = join_path(folder, k_cmake_list);
      is_added = is_added || (listing.has_file(k_cmake_list) && adds_tests(script));
      if (is_added && m_manifests.contains(script)) {
        return std::nullopt;
      }
      if (project.empty() && std::ranges::any_of(m_language.manifests, [&](std::string_view name) {
            return listing.has_file(name);
          })) {
        project = folder;
      }
    } while (folder != ".");
    return project.empty() ? "." : project;
  }

  bool adds_tests(const std::string& script) {
    const auto [known, is_new] = m_scripts.try_emplace(script);
    if (is_new) {
      known->second = m_adds_test.found_in(read_file(m_files.absolute(script)).value_or(""));
    }
    return known->second;
  }

  const OtherLanguage& m_language;
  FileIndex& m_files;
  const std::set<std::string>& m_manifests;
  Regex m_is_test;
  Regex m_holds_test;
  Regex m_adds_test;
  std::map<std::string, bool> m_scripts;
  std::map<std::string, Strings> m_by_project;
};

}  // namespace

std::vector<LeftOut> tests_in_other_languages(FileIndex& files, const Strings& paths,
                                              const std::set<std::string>& manifests) {
  std::vector<LeftOut> found;
  for (const OtherLanguage& language : other_languages()) {
    // Most workspaces have none of its files, and need not pay for the patterns.
    std::optional<LanguageSurvey> survey;
    for (const std::string& path : paths) {
      if (std::ranges::count(language.endings, ending_of(path)) > 0) {
        (survey ? *survey : survey.emplace(language, files, manifests)).take(path);
      }
    }
    if (survey) {
      survey->add_to(found);
    }
  }
  return found;
}

}  // namespace assay
