#include "base/git/visible_files.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/text/regex.hpp"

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

Hash VisibleFiles::listing_of(const std::string& folder) {
  return Hasher().add(join(files_in(folder), "\n")).add(join(folders_in(folder), "\n")).value();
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

void drop_reports(Strings& files, const std::string& root, std::string_view folder,
                  const Strings& sources) {
  std::set<std::string> reports;
  std::ranges::copy_if(files, std::inserter(reports, reports.end()), [&](const std::string& file) {
    return parent_of(file) == folder && is_report(name_of(file));
  });
  for (auto source = sources.begin(); source != sources.end() && !reports.empty(); ++source) {
    const std::string text = read_file(join_path(root, *source)).value_or("");
    std::erase_if(reports, [&](const std::string& report) {
      return report == *source || contains(text, name_of(report));
    });
  }
  std::erase_if(files, [&](const std::string& file) { return reports.contains(file); });
}

}  // namespace assay
