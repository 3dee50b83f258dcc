#include "ecosystems/go/project/manifest.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/scan/literals.hpp"

namespace assay::go {
namespace {

Strings words_of(std::string_view line) {
  Strings words;
  for (line = trim(line); !line.empty() && !line.starts_with("//"); line = trim(line)) {
    std::size_t size = 1;
    if (line[0] == '"' || line[0] == '`') {
      size = std::min(line.find(line[0], 1), line.size() - 1) + 1;
    } else if (line[0] != '(' && line[0] != ')') {
      const std::string_view unbroken = line.substr(0, line.find_first_of(" \t()"));
      size = std::min(unbroken.find("//"), unbroken.size());
    }
    const std::string_view word = line.substr(0, size);
    words.push_back(unquote(word).value_or(std::string(word)));
    line.remove_prefix(size);
  }
  return words;
}

}  // namespace

bool Manifest::ignores(std::string_view folder) const {
  return std::ranges::any_of(ignored, [&](const std::string& pattern) {
    const std::string path = normal_path(pattern);
    return pattern.starts_with("./")
               ? is_within(folder, path)
               : contains(fmt::format("/{}/", folder), fmt::format("/{}/", path));
  });
}

Manifest parse_manifest(std::string_view text) {
  Manifest manifest;
  std::string block;
  for (const auto line : split_lines(text)) {
    Strings words = words_of(line);
    if (words.empty()) {
      continue;
    }
    if (words.back() == "(" || words.back() == ")") {
      block = words.back() == "(" ? words.front() : "";
      continue;
    }
    const std::string& directive = block.empty() ? words.front() : block;
    if (directive == "module") {
      manifest.module = words.back();
    } else if (directive == "use") {
      manifest.uses.push_back(words.back());
    } else if (directive == "ignore") {
      manifest.ignored.push_back(words.back());
    } else if (directive == "tool") {
      manifest.tools.push_back(words.back());
    } else if (directive == "require" && words.size() > 1) {
      manifest.requirements[words[words.size() - 2]] = words.back();
    } else if (directive == "replace" && words.size() > 1) {
      manifest.replaced.push_back(words[block.empty() ? 1 : 0]);
    }
  }
  return manifest;
}

Manifest read_manifest(const std::string& path) {
  return parse_manifest(read_text(path).value_or(""));
}

Strings used_folders(const std::string& work_file) {
  Strings folders;
  for (const std::string& use : read_manifest(work_file).uses) {
    const std::string folder = normal_path(join_path(parent_of(work_file), use));
    folders.push_back(real_path(folder).value_or(folder));
  }
  return folders;
}

std::string work_file_of(const std::string& folder, const Environment& environment) {
  if (const std::string named = value_of(environment, "GOWORK"); !named.empty()) {
    return is_absolute(named) ? named : "";
  }
  const auto work_file = find_upwards(folder, "go.work");
  return work_file && std::ranges::count(used_folders(*work_file), folder) > 0 ? *work_file : "";
}

}  // namespace assay::go
