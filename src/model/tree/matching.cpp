#include "model/tree/matching.hpp"

#include <algorithm>
#include <unordered_map>

namespace assay {
namespace {

int distance(int line, const Declaration& declaration) {
  return line == 0 ? 0 : std::max({declaration.line - line, line - declaration.end_line, 0});
}

/// The siblings with one key.
struct Namesakes {
  /// By occurrence. Null once a listing has taken it.
  std::vector<const Declaration*> free;
  int extras = 0;
};

}  // namespace

bool is_file_node(const Node& node) {
  return node.kind == Kind::group && node.declaration != nullptr && node.key == node.location.file;
}

bool fits_title(std::string_view key, std::string_view pattern) {
  const auto parts = split(pattern, Declaration::k_any_text);
  if (parts.size() == 1) {
    return key == pattern;
  }
  if (!consume(key, parts.front()) || !key.ends_with(parts.back())) {
    return false;
  }
  key.remove_suffix(parts.back().size());
  for (std::size_t index = 1; index + 1 < parts.size(); ++index) {
    const auto found = key.find(parts[index]);
    if (found == std::string_view::npos) {
      return false;
    }
    key.remove_prefix(found + parts[index].size());
  }
  return true;
}

const Declaration* generator_of(const NodeInfo& report, const Declaration& parent,
                                LineMatch match) {
  const Declaration* best = nullptr;
  const int line = report.location.line;
  for (const Declaration& each : parent.children) {
    if (each.kind != report.kind || (match == LineMatch::within && distance(line, each) > 0) ||
        (best != nullptr && distance(line, *best) <= distance(line, each))) {
      continue;
    }
    if (each.pattern.empty() ? each.key == report.key : fits_title(report.key, each.pattern)) {
      best = &each;
    }
  }
  return best;
}

void number_occurrences(std::vector<ListedNode>& listings, const Declaration* parent) {
  static const Declaration nothing;
  const Declaration& holder = parent == nullptr ? nothing : *parent;
  std::unordered_map<std::string_view, Namesakes> by_key;
  for (const Declaration& each : holder.children) {
    by_key[each.key].free.push_back(each.pattern.empty() ? &each : nullptr);
  }
  std::vector<const Declaration*> sources(listings.size());
  const auto take = [&](std::size_t index, bool by_line) {
    NodeInfo& report = listings[index].report;
    auto& free = by_key[report.key].free;
    const auto found = std::ranges::find_if(free, [&](const Declaration* each) {
      return each != nullptr && each->kind == report.kind &&
             (!by_line || distance(report.location.line, *each) == 0);
    });
    if (found != free.end()) {
      report.occurrence = static_cast<int>(found - free.begin()) + 1;
      sources[index] = std::exchange(*found, nullptr);
    }
    return found != free.end();
  };
  for (std::size_t index = 0; index < listings.size(); ++index) {
    take(index, true);
  }
  for (std::size_t index = 0; index < listings.size(); ++index) {
    auto& [report, children] = listings[index];
    if (sources[index] == nullptr) {
      sources[index] = generator_of(report, holder, LineMatch::within);
      if (sources[index] != nullptr || !take(index, false)) {
        Namesakes& namesakes = by_key[report.key];
        report.occurrence = static_cast<int>(namesakes.free.size()) + ++namesakes.extras;
      }
    }
    if (children) {
      number_occurrences(*children, sources[index]);
    }
  }
}

}  // namespace assay
