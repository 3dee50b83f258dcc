#include "ecosystems/dotnet/project/project_file.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "base/fs/files.hpp"
#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"

namespace assay::dotnet {
namespace {

bool is_test_package(std::string_view written) {
  const std::string name = lowercase(trim(written.substr(0, written.find('/'))));
  return is_one_of(name, {"microsoft.net.test.sdk", "microsoft.testplatform.testhost",
                          "microsoft.testing.platform.msbuild", "xunit", "xunit.core", "xunit.v3",
                          "xunit.runner.visualstudio", "nunit", "nunit3testadapter", "mstest",
                          "mstest.sdk", "mstest.testframework", "mstest.testadapter", "tunit",
                          "tunit.engine", "expecto", "yolodev.expecto.testsdk"}) ||
         name.starts_with("xunit.v3.mtp") || name.starts_with("xunit.v3.core") ||
         name.starts_with("expecto.");
}

class ProjectReader final : public pugi::xml_tree_walker {
 public:
  ProjectReader(ProjectFile& file, std::string_view folder) : m_file(file), m_folder(folder) {}

  bool for_each(pugi::xml_node& element) override {
    follow_conditions(element);
    const std::string name = lowercase(element.name());
    const std::string_view include = element.attribute("Include").value();
    if (name == "packagereference" || name == "globalpackagereference") {
      take_packages(include);
    } else if (name == "project" || name == "sdk") {
      take_packages(element.attribute(name == "sdk" ? "Name" : "Sdk").value());
    } else if (name == "projectreference") {
      append(m_file.references, paths_in(include));
    } else if (name == "compile" || name == "compilebefore") {
      append(m_file.included, paths_in(include));
      append(m_file.removed,
             is_conditional() ? Strings() : paths_in(element.attribute("Remove").value()));
    } else if (is_one_of(name, {"none", "content", "embeddedresource", "additionalfiles"})) {
      std::ranges::copy_if(
          paths_in(fmt::format("{};{}", include, element.attribute("Update").value())),
          std::back_inserter(m_file.data_patterns),
          [](const std::string& path) { return contains(path, "*"); });
    } else if (name == "import") {
      take_import(element);
    } else {
      take_property(element, name);
    }
    return true;
  }

 private:
  void follow_conditions(const pugi::xml_node& element) {
    if (!m_condition_depth || depth() <= *m_condition_depth) {
      m_condition_depth =
          element.attribute("Condition").empty() ? std::nullopt : std::optional(depth());
    }
  }

  [[nodiscard]] bool is_conditional() const { return m_condition_depth.has_value(); }

  [[nodiscard]] Strings paths_in(std::string_view list) const {
    Strings paths;
    for (const std::string_view item : split(list, ';')) {
      const std::string written =
          replace_all(replace_all(trim(item), "$(MSBuildThisFileDirectory)", "./"),
                      "$(MSBuildProjectDirectory)", ".");
      if (!written.empty() && !contains(written, "$(") && !contains(written, "@(")) {
        paths.push_back(resolve_msbuild_path(m_folder, written));
      }
    }
    return paths;
  }

  void note_tests() {
    m_file.tests = std::max(
        m_file.tests, is_conditional() ? ProjectFile::Hint::conditional : ProjectFile::Hint::plain);
  }

  void take_packages(std::string_view list) {
    if (std::ranges::any_of(split(list, ';'), is_test_package)) {
      note_tests();
    }
  }

  void take_import(const pugi::xml_node& element) {
    const std::string_view written = element.attribute("Project").value();
    take_packages(element.attribute("Sdk").value());
    const Strings paths = paths_in(written);
    append(m_file.imports, paths);
    if (paths.empty()) {
      m_file.imported_names.emplace_back(written.substr(written.find_last_of("/\\)") + 1));
    }
  }

  void take_property(const pugi::xml_node& element, std::string_view name) {
    const std::string value = lowercase(trim(element.child_value()));
    if (name == "istestproject" && value == "true") {
      note_tests();
    } else if (value == "false" && !is_conditional()) {
      m_file.denies_tests = m_file.denies_tests || name == "istestproject";
      m_file.has_default_sources =
          m_file.has_default_sources &&
          !is_one_of(name, {"enabledefaultitems", "enabledefaultcompileitems"});
    }
  }

  ProjectFile& m_file;
  std::string_view m_folder;
  /// Of the outermost element with a condition that the current one is, or lies in.
  std::optional<int> m_condition_depth;
};

Strings properties_read_in(std::string_view text) {
  Strings names;
  for (std::size_t at = text.find("$("); at != std::string_view::npos; at = text.find("$(")) {
    text.remove_prefix(at + 2);
    names.emplace_back(leading_word(text));
  }
  return names;
}

/// Paket keeps a project's packages in a file beside it.
bool paket_names_tests(std::string_view folder) {
  const std::string text = read_text(join_path(folder, "paket.references")).value_or("");
  return std::ranges::any_of(split_lines(text), [](std::string_view line) {
    return is_test_package(split(trim(line), ' ').front());
  });
}

}  // namespace

bool is_project_file(std::string_view path) {
  return is_one_of(lowercase(ending_of(path)), {".csproj", ".fsproj", ".vbproj"});
}

std::string resolve_msbuild_path(std::string_view folder, std::string_view written) {
  return normal_path(join_path(folder, percent_decoded(with_slashes(written))));
}

Result<ProjectFile> read_project_file(const std::string& path) {
  const auto text = read_manifest_file(path);
  if (!text) {
    // It may have tests, and MSBuild can tell.
    return is_file(path) ? Result<ProjectFile>({.tests = ProjectFile::Hint::conditional})
                         : fail(text.error());
  }
  ProjectFile file{.properties = properties_read_in(*text)};
  // What comes before an error is kept, so that MSBuild gets to report it.
  pugi::xml_document document;
  if (!document.load_buffer(text->data(), text->size())) {
    file.tests = ProjectFile::Hint::conditional;
  }
  ProjectReader reader(file, parent_of(path));
  document.traverse(reader);
  if (is_project_file(path) && paket_names_tests(parent_of(path))) {
    file.tests = ProjectFile::Hint::plain;
  }
  return file;
}

}  // namespace assay::dotnet
