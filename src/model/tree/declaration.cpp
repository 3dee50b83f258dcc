#include "model/tree/declaration.hpp"

#include <unordered_map>
#include <unordered_set>

#include "model/packing.hpp"

namespace assay {
namespace {

enum Flag : std::uint8_t {
  k_computed = 1,
  k_covers_children = 2,
  k_tentative = 4,
  k_encloses = 8,
  k_has_namesakes = 16,
  k_has_snapshots = 32,
  k_is_condition = 64,
  k_only_locates = 128
};

constexpr int k_flag_bits = 8;
/// Deeper than any scanner goes, so only damaged bytes reach it.
constexpr int k_max_packed_depth = 500;
/// Changes with the encoding. A scan in another is made again.
constexpr std::string_view k_layout = "/4";

using Keys = std::unordered_set<std::string>;

/// Removes the tentative ones, and notes the keys of the others.
void keep_settled(std::vector<Declaration>& declarations, Keys& keys) {
  std::erase_if(declarations, [](const Declaration& each) { return each.tentative; });
  for (Declaration& each : declarations) {
    keys.insert(each.key);
    keep_settled(each.children, keys);
  }
}

void merge_earlier(std::vector<Declaration>& found, const std::vector<Declaration>& earlier,
                   const Keys& known) {
  std::unordered_multimap<std::string_view, const Declaration*> kept;
  for (const Declaration& declaration : earlier) {
    kept.emplace(declaration.key, &declaration);
  }
  const std::vector<Declaration> none;
  for (Declaration& declaration : found) {
    const auto match = kept.extract(declaration.key);
    declaration.tentative = match.empty();
    merge_earlier(declaration.children, match.empty() ? none : match.mapped()->children, known);
  }
  // A known name in a new place has most likely been moved by a missing bracket.
  std::erase_if(
      found, [&](const Declaration& each) { return each.tentative && known.contains(each.key); });
  for (const Declaration& declaration : earlier) {
    if (!kept.extract(declaration.key).empty()) {
      found.push_back(declaration);
    }
  }
}

void pack(Packer& out, const std::vector<Declaration>& declarations) {
  out.number(declarations.size());
  for (const Declaration& each : declarations) {
    out.text(each.key)
        .text(each.label)
        .text(each.description)
        .text(each.pattern)
        .text(name_of(each.kind));
    out.number(each.line).number(each.end_line);
    out.number((each.computed ? k_computed : 0) | (each.covers_children ? k_covers_children : 0) |
               (each.tentative ? k_tentative : 0) | (each.encloses ? k_encloses : 0) |
               (each.has_namesakes ? k_has_namesakes : 0) |
               (each.has_snapshots ? k_has_snapshots : 0) |
               (each.is_condition ? k_is_condition : 0) | (each.only_locates ? k_only_locates : 0) |
               (each.lines_above << k_flag_bits));
    out.number(static_cast<int>(each.marker))
        .number(each.column)
        .number(static_cast<int>(each.subtests));
    pack(out, each.children);
  }
}

std::vector<Declaration> unpack(Unpacker& in, int depth, bool& is_too_deep) {
  is_too_deep = is_too_deep || depth > k_max_packed_depth;
  std::vector<Declaration> declarations;
  for (auto left = in.number(); left > 0 && in.ok() && !is_too_deep; --left) {
    Declaration& each = declarations.emplace_back();
    each.key = in.text();
    each.label = in.text();
    each.description = in.text();
    each.pattern = in.text();
    each.kind = kind_named(in.text());
    each.line = in.number<int>();
    each.end_line = in.number<int>();
    const auto flags = in.number();
    each.computed = (flags & k_computed) != 0;
    each.covers_children = (flags & k_covers_children) != 0;
    each.tentative = (flags & k_tentative) != 0;
    each.encloses = (flags & k_encloses) != 0;
    each.has_namesakes = (flags & k_has_namesakes) != 0;
    each.lines_above = static_cast<int>(flags >> k_flag_bits);
    each.has_snapshots = (flags & k_has_snapshots) != 0;
    each.is_condition = (flags & k_is_condition) != 0;
    each.only_locates = (flags & k_only_locates) != 0;
    each.marker = in.number<Marker>();
    each.column = in.number<int>();
    each.subtests = in.number<Children>();
    each.children = unpack(in, depth + 1, is_too_deep);
  }
  return declarations;
}

}  // namespace

void keep_while_broken(FileScan& scan, const FileScan& earlier) {
  if (!scan.parsed) {
    std::vector<Declaration> settled = earlier.declarations;
    Keys known;
    keep_settled(settled, known);
    merge_earlier(scan.declarations, settled, known);
    scan.facts = earlier.facts;
  }
}

std::string encode(const FileScan& scan) {
  Packer out;
  out.text(k_layout)
      .text(scan.file)
      .number(scan.parsed ? 1 : 0)
      .number((scan.floating ? 1 : 0) + (scan.by_name ? 2 : 0))
      .number(scan.is_node ? 1 : 0)
      .number(scan.rank)
      .number(scan.heading_line)
      .text(scan.facts);
  pack(out, scan.declarations);
  return out.bytes();
}

std::optional<FileScan> decode_scan(std::string_view bytes) {
  Unpacker in(bytes);
  if (in.text() != k_layout) {
    return std::nullopt;
  }
  FileScan scan;
  scan.file = in.text();
  scan.parsed = in.number<bool>();
  const int placing = in.number<int>();
  scan.floating = (placing & 1) != 0;
  scan.by_name = (placing & 2) != 0;
  scan.is_node = in.number<bool>();
  scan.rank = in.number<int>();
  scan.heading_line = in.number<int>();
  scan.facts = in.text();
  bool is_too_deep = false;
  scan.declarations = unpack(in, 0, is_too_deep);
  if (!in.ok() || is_too_deep) {
    return std::nullopt;
  }
  return scan;
}

}  // namespace assay
