#include "model/changes/code_outline.hpp"

#include <algorithm>

#include "model/packing.hpp"

namespace assay {
namespace {

/// Where `position` is once `from`, which lies before it, has moved to `to`.
Position carried(Position position, Position from, Position to) {
  const bool moves_sideways = position.line == from.line && position.column != Position::k_line_end;
  return {position.line + to.line - from.line,
          position.column + (moves_sideways ? to.column - from.column : 0)};
}

}  // namespace

std::string encode(const CodeOutline& outline) {
  Packer out;
  out.number(outline.skeleton);
  for (const CodeFunction& function : outline.functions) {
    out.text(function.key).text(function.name);
    for (const Position& position : {function.start, function.body, function.end}) {
      out.number(position.line).number(position.column);
    }
    out.number(function.signature).number(function.code).number(function.text);
    out.number(function.keeps_state ? 1 : 0);
  }
  return out.bytes();
}

std::optional<CodeOutline> decode_outline(std::string_view bytes) {
  Unpacker in(bytes);
  CodeOutline outline{.skeleton = in.number()};
  const auto position = [&] { return Position{in.number<int>(), in.number<int>()}; };
  while (!in.at_end()) {
    outline.functions.push_back({in.text(), in.text(), position(), position(), position(),
                                 in.number(), in.number(), in.number(), in.number<bool>()});
  }
  return in.ok() ? std::optional(std::move(outline)) : std::nullopt;
}

bool was_run(const CodeFunction& function, const Regions& hits) {
  const bool has_stretches = !hits.empty() && hits.back().type == Region::Type::stretch;
  const auto exact = has_stretches ? Region::Type::stretch : Region::Type::statement;
  return std::ranges::any_of(hits, [&](const Region& hit) {
    // A compiler can leave nothing of a body, but the function is still entered.
    return hit.type == Region::Type::function
               ? function.start <= hit.start && hit.start < function.body
               : hit.type == exact && hit.start < function.end && function.body < hit.end;
  });
}

CodeChange::CodeChange(const CodeOutline& before, const CodeOutline& after,
                       const std::function<bool()>& does_moving_count)
    : m_is_within_functions(before.skeleton == after.skeleton) {
  std::unordered_map<std::string_view, const CodeFunction*> later;
  for (const CodeFunction& function : after.functions) {
    later.emplace(function.key, &function);
  }
  for (const CodeFunction& function : before.functions) {
    const auto found = later.find(function.key);
    const CodeFunction* same = found == later.end() ? nullptr : found->second;
    const bool has_moved = same != nullptr &&
                           (same->start != function.start || same->end.line != function.end.line) &&
                           does_moving_count();
    if (function.name.empty()) {
      m_is_within_functions = m_is_within_functions && !has_moved;
      continue;
    }
    if (same == nullptr || same->code != function.code || has_moved) {
      m_changed.push_back(&function);
    }
    if (same != nullptr) {
      m_is_within_functions = m_is_within_functions && same->signature == function.signature;
      m_pairs.push_back({&function, same});
    }
  }
}

const CodeFunction* CodeChange::first_run(const Regions& hits) const {
  const auto found = std::ranges::find_if(
      m_changed, [&](const CodeFunction* function) { return was_run(*function, hits); });
  return found == m_changed.end() ? nullptr : *found;
}

/// It goes with the last start or end of a function before it.
std::optional<Position> CodeChange::move(Position position) const {
  Position from{1, 0};
  Position to = from;
  bool is_known = true;
  for (const auto& [before, after] : m_pairs) {
    const bool is_past = before->end <= position;
    if (const Position mark = is_past ? before->end : before->start;
        from <= mark && mark <= position) {
      from = mark;
      to = is_past ? after->end : after->start;
      is_known = is_past || before->text == after->text || before->code == after->code;
    }
  }
  return is_known ? std::optional(carried(position, from, to)) : std::nullopt;
}

Regions CodeChange::move(Regions hits) const {
  Regions moved;
  for (Region& hit : hits) {
    const bool is_lines = hit.start.column == 0 && hit.end.column == Position::k_line_end;
    const auto end = move(hit.end);
    const auto start = is_lines && end ? Position{end->line, 0} : move(hit.start);
    if (start && end) {
      hit.start = *start;
      hit.end = *end;
      moved.push_back(std::move(hit));
    }
  }
  normalise(moved);
  return moved;
}

}  // namespace assay
