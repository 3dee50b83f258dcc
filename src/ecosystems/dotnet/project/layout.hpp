// How a workspace's solutions, projects and shared MSBuild files relate. All paths are absolute.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/fs/file_index.hpp"
#include "ecosystems/dotnet/project/project_file.hpp"

namespace assay::dotnet {

class Layout {
 public:
  explicit Layout(FileIndex& files) : m_files(files) {}

  [[nodiscard]] FileIndex& files() const { return m_files; }
  /// Empty if it cannot be read.
  const ProjectFile& read(const std::string& path);
  const Result<Strings>& projects_of(const std::string& solution);

  /// The workspace's solutions in the project's folder and above it, nearest first.
  Strings solutions_above(const std::string& project);
  /// The nearest of them that names it. Empty if none does.
  std::string solution_of(const std::string& project);

  /// The project's file, the `Directory.*` files that apply to it, and all that these import.
  Strings definition_of(const std::string& project);
  /// The project, and all that it refers to.
  Strings closure_of(const std::string& project);
  bool may_have_tests(const std::string& project);
  /// Relative to the workspace.
  Strings sources_of(const std::string& project);

 private:
  void add_files_below(const std::string& folder, std::string_view ending, Strings& files);
  ProjectFile::Hint hint_of(const std::string& project);

  FileIndex& m_files;
  std::map<std::string, ProjectFile> m_project_files;
  std::map<std::string, Result<Strings>> m_solutions;
  std::map<std::string, Strings> m_definitions;
};

/// A path's folder and all above it, nearest first.
Strings folders_above(std::string_view path);
/// The file of this name in the path's folder or the nearest above it. Empty if there is none.
std::string nearest_file(std::string_view path, std::string_view name);
/// Whether a folder of this name holds what builds and test runs write.
bool is_output_folder(std::string_view name);

}  // namespace assay::dotnet
