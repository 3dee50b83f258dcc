#include "base/visible_files.hpp"

#include "base/regex.hpp"

namespace assay {

Strings VisibleFiles::files_in(const std::string& folder) {
  Strings files;
  for (const std::string& name : m_index.list(folder).files) {
    if (std::string path = join_path(folder, name); !ignores(path)) {
      files.push_back(std::move(path));
    }
  }
  return files;
}

Strings VisibleFiles::folders_in(const std::string& folder) {
  Strings folders;
  for (const std::string& name : m_index.list(folder).folders) {
    if (std::string path = join_path(folder, name); !ignores(path, true)) {
      folders.push_back(std::move(path));
    }
  }
  return folders;
}

Strings VisibleFiles::below(const std::string& folder, const Filter& enters) {
  Strings files = files_in(folder);
  for (const std::string& inner : folders_in(folder)) {
    if (!enters || enters(inner)) {
      append(files, below(inner, enters));
    }
  }
  return files;
}

bool is_report(std::string_view name) {
  static const Regex report(R"(\.(info|lcov|jsonl|xml|out|log|html)$|^(cover|lcov))");
  return report.found_in(name);
}

}  // namespace assay
