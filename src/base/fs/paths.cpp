#include "base/fs/paths.hpp"

#include <fnmatch.h>

#include "base/text/text.hpp"

namespace assay {

std::string join_path(std::string_view folder, std::string_view path) {
  if (is_absolute(path) || folder == ".") {
    return std::string(path);
  }
  std::string joined(folder);
  if (path == ".") {
    return joined;
  }
  return joined.append(folder.ends_with('/') ? "" : "/").append(path);
}

std::string normal_path(std::string_view path) {
  Strings parts;
  for (const auto part : split(path, '/')) {
    if (part == ".." && !parts.empty() && parts.back() != "..") {
      parts.pop_back();
    } else if (!part.empty() && part != "." && (part != ".." || !is_absolute(path))) {
      parts.emplace_back(part);
    }
  }
  if (is_absolute(path)) {
    return "/" + join(parts, "/");
  }
  return parts.empty() ? "." : join(parts, "/");
}

std::string_view parent_of(std::string_view path) {
  const auto slash = path.rfind('/');
  if (slash == std::string_view::npos) {
    return ".";
  }
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string with_slashes(std::string_view path) {
  return replace_all(path, "\\", "/");
}

std::string_view name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view ending_of(std::string_view path) {
  const std::string_view name = name_of(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

bool is_within(std::string_view path, std::string_view folder) {
  if (folder == ".") {
    return !is_absolute(path) && path != ".." && !path.starts_with("../");
  }
  return consume(path, folder) && (path.empty() || path[0] == '/' || folder == "/");
}

std::string shorten_path(std::string_view path, std::string_view folder) {
  if (folder == "." || !is_within(path, folder)) {
    return std::string(path);
  }
  path.remove_prefix(folder.size());
  consume(path, "/");
  return std::string(path.empty() ? "." : path);
}

std::string relative_path(std::string_view path, std::string_view folder) {
  std::string way = ".";
  for (; !is_absolute(path) && folder != "." && !is_within(path, folder);
       folder = parent_of(folder)) {
    way = join_path(way, "..");
  }
  return join_path(way, shorten_path(path, folder));
}

bool matches_pattern(const std::string& text, const std::string& pattern) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

}  // namespace assay
