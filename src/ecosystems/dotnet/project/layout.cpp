#include "ecosystems/dotnet/project/layout.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/project/solution.hpp"

namespace assay::dotnet {
namespace {

/// MSBuild's `*` stays within a name, and its `**` stands for any number of folders.
bool fits_wildcard(const std::string& path, const std::string& wildcard) {
  const std::string pattern = replace_all(wildcard, "[", "[[]");
  if (contains(pattern, "**")) {
    return matches_pattern(path, replace_all(pattern, "**/", "*"));
  }
  return std::ranges::count(path, '/') == std::ranges::count(pattern, '/') &&
         matches_pattern(path, pattern);
}

/// Its framework may come from anywhere, such as a company's own package.
bool is_named_as_tests(std::string_view project) {
  static const Regex word(R"((?:Tests|Specs|\bTest|\btests?)\.\w+$)");
  return word.found_in(name_of(project));
}

bool is_named_like_tests(std::string_view project) {
  const std::string name = lowercase(name_of(project));
  return contains(name, "test") || contains(name, "spec");
}

}  // namespace

Strings folders_above(std::string_view path) {
  Strings folders;
  while (path.size() > 1) {
    path = parent_of(path);
    folders.emplace_back(path);
  }
  return folders;
}

std::string nearest_file(std::string_view path, std::string_view name) {
  return find_upwards(std::string(parent_of(path)), name).value_or("");
}

bool is_output_folder(std::string_view name) {
  return is_one_of(name, {"bin", "obj", "TestResults"});
}

const ProjectFile& Layout::read(const std::string& path) {
  const auto [entry, is_new] = m_project_files.try_emplace(path);
  if (is_new) {
    entry->second = read_project_file(path).value_or(ProjectFile());
  }
  return entry->second;
}

const Result<Strings>& Layout::projects_of(const std::string& solution) {
  const auto [entry, is_new] = m_solutions.try_emplace(solution);
  if (is_new) {
    entry->second = read_solution(solution);
  }
  return entry->second;
}

Strings Layout::solutions_above(const std::string& project) {
  Strings solutions;
  for (const std::string& folder : folders_above(project)) {
    if (!is_within(folder, m_files.root())) {
      break;
    }
    for (const std::string& name : m_files.list(shorten_path(folder, m_files.root())).files) {
      if (is_solution_file(name) && projects_of(join_path(folder, name))) {
        solutions.push_back(join_path(folder, name));
      }
    }
  }
  return solutions;
}

std::string Layout::solution_of(const std::string& project) {
  for (const std::string& solution : solutions_above(project)) {
    if (std::ranges::count(*projects_of(solution), project) > 0) {
      return solution;
    }
  }
  return {};
}

Strings Layout::definition_of(const std::string& project) {
  const auto [entry, is_new] = m_definitions.try_emplace(project);
  if (!is_new) {
    return entry->second;
  }
  // The next to read is the last.
  Strings pending{nearest_file(project, "Directory.Packages.props"),
                  nearest_file(project, "Directory.Build.targets"),
                  nearest_file(project, "Directory.Build.props"), project};
  for (std::set<std::string> seen{""}; !pending.empty();) {
    const std::string file = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(file).second) {
      continue;
    }
    entry->second.push_back(file);
    const ProjectFile& content = read(file);
    // This is how one `Directory.*` file passes on to the next.
    if (name_of(file).starts_with("Directory.") && !content.imported_names.empty()) {
      pending.push_back(nearest_file(parent_of(file), name_of(file)));
    }
    pending.insert(pending.end(), content.imports.rbegin(), content.imports.rend());
  }
  return entry->second;
}

Strings Layout::closure_of(const std::string& project) {
  Strings projects{project};
  std::set<std::string> seen{project};
  for (std::size_t index = 0; index < projects.size(); ++index) {
    for (const std::string& file : definition_of(projects[index])) {
      for (const std::string& reference : read(file).references) {
        if (seen.insert(reference).second) {
          projects.push_back(reference);
        }
      }
    }
  }
  return projects;
}

ProjectFile::Hint Layout::hint_of(const std::string& project) {
  ProjectFile::Hint hint = ProjectFile::Hint::none;
  for (const std::string& file : definition_of(project)) {
    hint = std::max(hint, read(file).tests);
  }
  return hint;
}

bool Layout::may_have_tests(const std::string& project) {
  const ProjectFile& own = read(project);
  if (own.denies_tests) {
    return false;
  }
  if (own.tests != ProjectFile::Hint::none || hint_of(project) == ProjectFile::Hint::plain ||
      is_named_as_tests(project)) {
    return true;
  }
  return is_named_like_tests(project) &&
         std::ranges::any_of(closure_of(project), [&](const std::string& each) {
           return hint_of(each) != ProjectFile::Hint::none;
         });
}

void Layout::add_files_below(const std::string& folder, std::string_view ending, Strings& files) {
  const FileIndex::FolderListing& listing = m_files.list(shorten_path(folder, m_files.root()));
  for (const std::string& name : listing.files) {
    if (name.ends_with(ending)) {
      files.push_back(join_path(folder, name));
    }
  }
  for (const std::string& name : listing.folders) {
    if (!is_output_folder(name)) {
      add_files_below(join_path(folder, name), ending, files);
    }
  }
}

Strings Layout::sources_of(const std::string& project) {
  const ProjectFile& content = read(project);
  const std::string ending = lowercase(project.substr(project.rfind('.'), 3));
  Strings sources;
  if (ending != ".fs" && content.has_default_sources) {
    add_files_below(std::string(parent_of(project)), ending, sources);
    std::erase_if(sources, [&](const std::string& source) {
      return std::ranges::any_of(content.removed,
                                 [&](const auto& each) { return fits_wildcard(source, each); });
    });
  }
  for (const std::string& file : definition_of(project)) {
    for (const std::string& included : read(file).included) {
      const std::size_t wildcard = included.find_first_of("*?");
      Strings found;
      if (wildcard != std::string::npos) {
        add_files_below(included.substr(0, included.rfind('/', wildcard)), ending, found);
        std::erase_if(found, [&](const auto& each) { return !fits_wildcard(each, included); });
      } else if (lowercase(included).ends_with(ending) && is_file(included)) {
        found.push_back(included);
      }
      append(sources, found);
    }
  }
  for (std::string& source : sources) {
    source = shorten_path(source, m_files.root());
  }
  std::ranges::sort(sources);
  sources.erase(std::ranges::unique(sources).begin(), sources.end());
  return sources;
}

}  // namespace assay::dotnet
