// An id is `ecosystem:folder`, then `::key` for each level, with `@2`, `@3`... on repeated keys.
// Bytes that would be ambiguous or unprintable are percent-encoded, so nothing is lost.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

/// What an id says about its project.
struct ProjectName {
  std::string ecosystem;
  std::string folder;

  bool operator==(const ProjectName&) const = default;
};

std::string project_id(const ProjectName& project);
std::string child_id(std::string_view parent, std::string_view key, int occurrence);
/// The project of any node's id.
std::optional<ProjectName> project_of(std::string_view id);
std::size_t depth_of(std::string_view id);
/// The ids from the project's down to this one.
std::vector<std::string_view> lineage_of(std::string_view id);
/// The encoded key and occurrence at the end of an id.
std::string_view last_segment(std::string_view id);

}  // namespace assay
