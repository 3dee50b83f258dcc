// Paths as text. They use `/`, have no trailing slash, and the workspace's own folder is ".".
#pragma once

#include <string>
#include <string_view>

namespace assay {

inline bool is_absolute(std::string_view path) {
  return path.starts_with('/');
}

/// `path` as seen from `folder`. An absolute `path` stands for itself.
std::string join_path(std::string_view folder, std::string_view path);
/// Resolves `.`, `..` and repeated slashes without looking at the disk.
std::string normal_path(std::string_view path);
/// For a path that may have been written on Windows.
std::string with_slashes(std::string_view path);
std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);
/// The name from its last dot on, or nothing.
std::string_view ending_of(std::string_view path);
/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);
/// `path` relative to `folder` if it lies within it, else unchanged.
std::string shorten_path(std::string_view path, std::string_view folder);
/// The way from `folder` to `path`, with `..` where need be. Both are relative to one folder, or
/// `path` is absolute and stays so.
std::string relative_path(std::string_view path, std::string_view folder);

/// Whether text matches a shell pattern, in which `*` also matches `/`.
bool matches_pattern(const std::string& text, const std::string& pattern);

}  // namespace assay
