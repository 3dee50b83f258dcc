#include "ecosystems/dotnet/build/build_inputs.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::dotnet {
namespace {

constexpr std::string_view k_output_folders =
    "!/bin/ !/obj/ !/TestResults/ !/artifacts/ !/node_modules/";

/// Empty if the name has none that is plain.
std::string_view plain_ending_of(std::string_view path) {
  static const Regex ending(R"(\.\w+$)");
  const auto groups = ending.find(path);
  return groups ? groups->front() : "";
}

/// What the SDK's wildcards compile. The engine learns what else a build opens.
constexpr std::string_view k_compiled_files = ".cs .fs .fsi .vb .resx .razor .cshtml .xaml";

class InputGatherer {
 public:
  InputGatherer(Layout& layout, const std::vector<BuildReport>& reports)
      : m_layout(layout), m_reports(reports) {}

  void add_project(const std::string& project) {
    if (!m_projects.insert(project).second) {
      return;
    }
    m_inputs.insert(folder_input(project));
    add_definition(project);
    for (const std::string& reference : m_layout.closure_of(project)) {
      add_project(reference);
    }
    for (const BuildReport& report : m_reports) {
      if (report.project == project) {
        add_report(report);
      }
    }
  }

  BuildInputs take() {
    static const Regex runs_code(R"(<(Exec|UsingTask)\s|EnvironmentVariable)");
    std::set<std::string> names;
    std::set<std::string> properties;
    for (const std::string& file : m_read) {
      const ProjectFile& content = m_layout.read(file);
      names.insert(content.imported_names.begin(), content.imported_names.end());
      properties.insert(content.properties.begin(), content.properties.end());
      if (runs_code.found_in(read_file(file).value_or(""))) {
        properties.insert("*");
      }
    }
    names.erase("");
    if (!names.empty()) {
      add_files_named(".", names);
    }
    for (const std::string& file : m_definitions) {
      m_inputs.insert({file});
    }
    return {{m_projects.begin(), m_projects.end()},
            {m_definitions.begin(), m_definitions.end()},
            {properties.begin(), properties.end()},
            {m_inputs.begin(), m_inputs.end()}};
  }

 private:
  void add_definition(const std::string& project) {
    for (const std::string& file : m_layout.definition_of(project)) {
      m_read.insert(file);
      m_definitions.insert(file);
      add_named_files(file);
      for (const std::string& source : m_layout.read(file).included) {
        if (!is_within(source, parent_of(project))) {
          add_path_or_wildcard(source);
        }
      }
      for (const std::string& pattern : m_layout.read(file).data_patterns) {
        m_inputs.insert({std::string(parent_of(pattern.substr(0, pattern.find('*') + 1))),
                         Input::Shape::files_below,
                         fmt::format("{} {}", k_output_folders, plain_ending_of(pattern))});
      }
    }
    for (const std::string& folder : folders_above(project)) {
      for (const char* name :
           {"Directory.Build.props", "Directory.Build.targets", "Directory.Build.rsp",
            "Directory.Packages.props", "global.json", "nuget.config", "NuGet.config",
            "NuGet.Config", "packages.lock.json", "paket.lock", "paket.references"}) {
        m_definitions.insert(join_path(folder, name));
      }
    }
  }

  /// A custom target can read a file beyond the repository, where no record sees it.
  void add_named_files(const std::string& definition) {
    static const Regex upwards(R"(\.\.[/\\][\w./\\-]*\w)");
    const std::string text = read_file(definition).value_or("");
    for (std::string_view rest = text; const auto match = upwards.find(rest);) {
      rest = std::string_view(match->at(0).end(), rest.end());
      if (std::string path = resolve_msbuild_path(parent_of(definition), match->at(0));
          !is_within(path, m_layout.files().root()) && is_file(path)) {
        m_inputs.insert({std::move(path)});
      }
    }
  }

  void add_path_or_wildcard(const std::string& path) {
    const std::size_t wildcard = path.find_first_of("*?");
    m_inputs.insert(wildcard == std::string::npos ? Input{path}
                                                  : folder_input(path.substr(0, wildcard + 1)));
  }

  void add_report(const BuildReport& report) {
    const Input folder = folder_input(report.project);
    const auto is_covered = name_filter(folder);
    for (const std::string& item : report.items) {
      if (!is_within(item, folder.path) || !is_covered(item) ||
          contains(item.substr(folder.path.size()), "/.")) {
        // A wildcard may have found it, and would find its new neighbours. Beside the project's own
        // files, those are as likely to be reports, and the engine sees them come.
        const std::string_view ending = is_within(item, folder.path) ? "" : plain_ending_of(item);
        m_inputs.insert(ending.empty() ? Input{item}
                                       : Input{std::string(parent_of(item)), Input::Shape::files_in,
                                               std::string(ending)});
      }
    }
    if (!report.vstest.run_settings.empty()) {
      m_inputs.insert({report.vstest.run_settings});
    }
    for (const std::string& file : report.is_program ? report.run.launch_settings : Strings()) {
      m_inputs.insert({file});
    }
    for (const std::string& reference : report.references) {
      add_project(reference);
    }
  }

  void add_files_named(const std::string& folder, const std::set<std::string>& names) {
    const FileIndex::FolderListing& listing = m_layout.files().list(folder);
    for (const std::string& name : listing.files) {
      if (names.contains(name)) {
        m_definitions.insert(m_layout.files().absolute(join_path(folder, name)));
      }
    }
    for (const std::string& name : listing.folders) {
      if (!is_output_folder(name)) {
        add_files_named(join_path(folder, name), names);
      }
    }
  }

  Layout& m_layout;
  const std::vector<BuildReport>& m_reports;
  std::set<std::string> m_projects;
  std::set<std::string> m_read;
  std::set<std::string> m_definitions;
  std::set<Input> m_inputs;
};

}  // namespace

Input folder_input(std::string_view project) {
  return {std::string(parent_of(project)), Input::Shape::files_below,
          fmt::format("{} {}", k_output_folders, k_compiled_files)};
}

BuildInputs inputs_of(const std::string& project, Layout& layout,
                      const std::vector<BuildReport>& reports) {
  InputGatherer gatherer(layout, reports);
  gatherer.add_project(project);
  return gatherer.take();
}

}  // namespace assay::dotnet
