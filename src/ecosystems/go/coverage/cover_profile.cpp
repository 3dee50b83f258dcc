#include "ecosystems/go/coverage/cover_profile.hpp"

#include <ranges>
#include <utility>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/go/coverage/code_outline.hpp"
#include "importers/go_profile.hpp"
#include "model/tree/line_index.hpp"

namespace assay::go {

ProfileReader::Source ProfileReader::load(std::string_view name) const {
  std::string path(name);
  // Of two modules that fit, the later has the longer path.
  for (const auto& [module, folder] : m_modules) {
    if (module == "std" || is_within(name, module)) {
      path = join_path(folder, shorten_path(name, module));
    }
  }
  Result<std::string> text = is_within(path, m_root) ? read_file(path) : fail("elsewhere");
  if (!text) {
    return {};
  }
  Source source{.file = shorten_path(path, m_root),
                .functions = outline_functions(*text).value_or(CodeOutline()).functions};
  if (utf16_length(*text) != text->size()) {
    source.text = std::move(*text);
  }
  return source;
}

/// A function is entered as often as its first block.
void ProfileReader::finish(const Source& source, Regions& regions, bool is_new) {
  const LineIndex lines(source.text);
  for (Region& region : regions) {
    region.start = lines.at(region.start.line, region.start.column);
    region.end = lines.at(region.end.line, region.end.column);
  }
  normalise(regions);
  Regions functions;
  for (const CodeFunction& function : source.functions) {
    const auto first = std::ranges::lower_bound(regions, function.body, {}, &Region::start);
    const bool has_block = first != regions.end() && first->start < function.end;
    if (has_block || is_new) {
      functions.push_back({.type = Region::Type::function,
                           .start = function.start,
                           .end = function.end,
                           .count = has_block ? first->count : 0,
                           .name = function.name});
    }
  }
  add_regions(regions, std::move(functions));
}

Result<std::vector<FileCoverage>> ProfileReader::read(std::string_view profile) {
  if (!profile.starts_with("mode: ") || !profile.ends_with('\n')) {
    return fail("its cover profile is {}", profile.empty() ? "missing" : "cut short");
  }
  std::map<std::string_view, Regions> blocks;
  for (const std::string_view line : split_lines(profile)) {
    const auto colon = line.rfind(':');
    const std::string_view name = line.substr(0, colon);
    if (line.starts_with("mode: ") || (line.ends_with(" 0") && m_sources.contains(name))) {
      continue;
    }
    const auto block = go_block_in(line.substr(colon + 1));
    if (!block) {
      return fail("its cover profile is damaged at '{}'", printable(line.substr(0, 200)));
    }
    blocks[name].push_back(*block);
  }
  std::vector<FileCoverage> files;
  for (auto& [name, regions] : blocks) {
    const auto [entry, is_new] = m_sources.try_emplace(std::string(name));
    if (is_new) {
      entry->second = load(name);
    }
    if (!entry->second.file.empty()) {
      finish(entry->second, regions, is_new);
      files.push_back({entry->second.file, std::move(regions)});
    }
  }
  return files;
}

}  // namespace assay::go
