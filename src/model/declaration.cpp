#include "model/declaration.hpp"

#include <unordered_map>

#include "model/packing.hpp"

namespace assay {
namespace {

enum Flag : std::uint8_t {
  k_computed = 1,
  k_covers_children = 2,
  k_tentative = 4,
  k_encloses = 8,
  k_has_namesakes = 16
};

void merge_earlier(std::vector<Declaration>& found, const std::vector<Declaration>& earlier) {
  std::unordered_multimap<std::string_view, const Declaration*> kept;
  for (const Declaration& declaration : earlier) {
    if (!declaration.tentative) {
      kept.emplace(declaration.key, &declaration);
    }
  }
  for (Declaration& declaration : found) {
    const auto match = kept.extract(declaration.key);
    declaration.tentative = match.empty();
    if (!match.empty()) {
      merge_earlier(declaration.children, match.mapped()->children);
    }
  }
  for (const Declaration& declaration : earlier) {
    if (!declaration.tentative && !kept.extract(declaration.key).empty()) {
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
               (each.has_namesakes ? k_has_namesakes : 0));
    pack(out, each.children);
  }
}

std::vector<Declaration> unpack(Unpacker& in) {
  std::vector<Declaration> declarations;
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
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
    each.children = unpack(in);
  }
  return declarations;
}

}  // namespace

void keep_while_broken(FileScan& scan, const FileScan& earlier) {
  if (!scan.parsed) {
    merge_earlier(scan.declarations, earlier.declarations);
  }
}

std::string encode(const FileScan& scan) {
  Packer out;
  out.text(scan.file)
      .number(scan.parsed ? 1 : 0)
      .number(scan.floating ? 1 : 0)
      .number(scan.is_node ? 1 : 0)
      .number(scan.rank);
  pack(out, scan.declarations);
  return out.bytes();
}

std::optional<FileScan> decode_scan(std::string_view bytes) {
  Unpacker in(bytes);
  FileScan scan;
  scan.file = in.text();
  scan.parsed = in.number<bool>();
  scan.floating = in.number<bool>();
  scan.is_node = in.number<bool>();
  scan.rank = in.number<int>();
  scan.declarations = unpack(in);
  if (!in.ok()) {
    return std::nullopt;
  }
  return scan;
}

}  // namespace assay
