#include "syntax/memory.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace assay::syntax {
namespace {

TreePointer parse_from(const TSTree* edited, const TSLanguage* grammar, std::string_view text) {
  thread_local const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(),
                                                                           ts_parser_delete);
  ts_parser_set_language(parser.get(), grammar);
  return {ts_parser_parse_string(parser.get(), edited, text.begin(), text.size()), ts_tree_delete};
}

TSPoint end_of(std::string_view text) {
  return {static_cast<std::uint32_t>(std::ranges::count(text, '\n')),
          static_cast<std::uint32_t>(text.size() - (text.rfind('\n') + 1))};
}

/// The one replacement that turns `before` into `after`.
TSInputEdit edit_between(std::string_view before, std::string_view after) {
  const auto start = std::ranges::mismatch(before, after).in1 - before.begin();
  const std::string_view old_rest = before.substr(start);
  const std::string_view new_rest = after.substr(start);
  const auto same_end =
      std::ranges::mismatch(old_rest.rbegin(), old_rest.rend(), new_rest.rbegin(), new_rest.rend())
          .in1 -
      old_rest.rbegin();
  before.remove_suffix(same_end);
  after.remove_suffix(same_end);
  return {static_cast<std::uint32_t>(start),
          static_cast<std::uint32_t>(before.size()),
          static_cast<std::uint32_t>(after.size()),
          end_of(before.substr(0, start)),
          end_of(before),
          end_of(after)};
}

}  // namespace

void Memory::turn() {
  m_earlier_by_text.clear();
  m_earlier = std::exchange(m_current, {});
  for (const ParsePointer& parse : m_earlier) {
    m_earlier_by_text.emplace(parse->text, parse);
  }
}

TreePointer Memory::parse(Memory* memory, const TSLanguage* grammar, std::string_view text) {
  if (memory == nullptr) {
    return parse_from(nullptr, grammar, text);
  }
  auto& current = memory->m_current;
  if (const auto same = memory->m_earlier_by_text.find(text);
      same != memory->m_earlier_by_text.end()) {
    return current.emplace_back(same->second)->tree;
  }
  // Any earlier piece is a valid start, and the one in the same place is the likeliest to be close.
  TreePointer edited;
  if (current.size() < memory->m_earlier.size()) {
    const Parse& earlier = *memory->m_earlier[current.size()];
    const TSInputEdit edit = edit_between(earlier.text, text);
    edited = {ts_tree_copy(earlier.tree.get()), ts_tree_delete};
    ts_tree_edit(edited.get(), &edit);
  }
  return current
      .emplace_back(std::make_shared<const Parse>(
          Parse{std::string(text), parse_from(edited.get(), grammar, text)}))
      ->tree;
}

}  // namespace assay::syntax
