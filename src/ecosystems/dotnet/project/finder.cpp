#include "ecosystems/dotnet/project/finder.hpp"

#include <algorithm>
#include <map>

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "ecosystems/dotnet/project/solution.hpp"

namespace assay::dotnet {
namespace {

/// Any project could link to a source file.
bool names_a_source(const Selection& selection) {
  return std::ranges::any_of(selection.selectors, [](const Selector& selector) {
    return selector.path.ends_with(".cs") || selector.path.ends_with(".fs") ||
           selector.path.ends_with(".vb");
  });
}

class Finder {
 public:
  Finder(FileIndex& files, const Selection& selection)
      : m_files(files),
        m_layout(files),
        m_selection(selection),
        m_walks_all(names_a_source(selection)) {}

  std::vector<Project> find() {
    walk(".");
    std::vector<Project> projects;
    projects.reserve(m_projects.size());
    for (auto& [path, project] : m_projects) {
      projects.push_back(std::move(project));
    }
    return projects;
  }

 private:
  void walk(const std::string& folder) {
    const FileIndex::FolderListing& listing = m_files.list(folder);
    bool has_project = false;
    for (const std::string& name : listing.files) {
      if (is_project_file(name)) {
        has_project = true;
        take_project(join_path(folder, name));
      } else if (is_solution_file(name)) {
        take_solution(join_path(folder, name));
      }
    }
    for (const std::string& name : listing.folders) {
      const std::string below = join_path(folder, name);
      if ((!has_project || !is_output_folder(name)) &&
          (m_walks_all || m_selection.reaches(below))) {
        walk(below);
      }
    }
  }

  Project& add(const std::string& path, const std::string& manifest) {
    const std::string_view name = name_of(path);
    const Project project{.name = {std::string(k_ecosystem_name), path},
                          .label = std::string(name.substr(0, name.rfind('.'))),
                          .manifest = manifest};
    return m_projects.try_emplace(path, project).first->second;
  }

  [[nodiscard]] bool is_asked_for(const std::string& path) const {
    return std::ranges::any_of(m_selection.selectors, [&](const Selector& selector) {
      return selector.path.empty()
                 ? project_of(selector.text).value_or(ProjectName()).folder == path
                 : selector.path != "." && is_within(selector.path, parent_of(path));
    });
  }

  /// What the solutions above it leave out is a sample or a template, as a rule.
  void take_project(const std::string& path) {
    const std::string absolute = m_files.absolute(path);
    if (!m_layout.may_have_tests(absolute)) {
      return;
    }
    const std::string solution = m_layout.solution_of(absolute);
    if (!solution.empty() || m_layout.solutions_above(absolute).empty() || is_asked_for(path)) {
      Project& project = add(path, path);
      project.sources = m_layout.sources_of(absolute);
      project.listed_in = shorten_path(solution, m_files.root());
    }
  }

  void take_solution(const std::string& path) {
    const Result<Strings>& projects = m_layout.projects_of(m_files.absolute(path));
    if (!projects) {
      add(path, path).label = name_of(path);
    }
    for (const std::string& project : projects.value_or(Strings())) {
      if (is_within(project, m_files.root()) && !is_file(project)) {
        add(shorten_path(project, m_files.root()), path);
      }
    }
  }

  FileIndex& m_files;
  Layout m_layout;
  const Selection& m_selection;
  bool m_walks_all;
  std::map<std::string, Project> m_projects;
};

}  // namespace

std::vector<Project> find_projects(FileIndex& files, const Selection& selection) {
  return Finder(files, selection).find();
}

std::vector<LeftOut> projects_left_out(FileIndex& files, const Strings& paths,
                                       const std::vector<const Project*>& found) {
  Layout layout(files);
  std::vector<LeftOut> left_out;
  for (const std::string& path : paths) {
    if (is_project_file(name_of(path)) &&
        std::ranges::count(found, path, &Project::manifest) == 0 &&
        layout.may_have_tests(files.absolute(path)) &&
        layout.solution_of(files.absolute(path)).empty()) {
      left_out.push_back({path, "outside the solution"});
    }
  }
  return left_out;
}

Result<> check_presence(const Project& project, FileIndex& files) {
  if (!is_solution_file(project.manifest)) {
    return {};
  }
  if (const auto projects = read_solution(files.absolute(project.manifest)); !projects) {
    return fail("{} cannot be read, as {}: repair it, or add it to `exclude` in assay.toml",
                project.manifest, projects.error().message);
  }
  return fail(
      "{} names {}, which does not exist: bring the project back, or take it out of the solution "
      "with `dotnet sln remove`",
      project.manifest, project.name.folder);
}

}  // namespace assay::dotnet
