#include "syntax/syntax.hpp"

#include "base/text/text.hpp"

#include <array>
#include <unordered_map>

extern "C" {
const TSLanguage* tree_sitter_go();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_typescript();
const TSLanguage* tree_sitter_tsx();
}

namespace assay::syntax {
namespace {

constexpr std::array k_grammars{tree_sitter_go, tree_sitter_javascript, tree_sitter_typescript,
                                tree_sitter_tsx};

/// tree-sitter's own search compares the name with each of the grammar's.
TSFieldId field_id(const TSLanguage* grammar, std::string_view name) {
  using Ids = std::unordered_map<std::string_view, TSFieldId>;
  static const auto by_grammar = [] {
    std::unordered_map<const TSLanguage*, Ids> all;
    for (const auto& load : k_grammars) {
      for (std::uint32_t id = 1; id <= ts_language_field_count(load()); ++id) {
        all[load()].emplace(ts_language_field_name_for_id(load(), id), id);
      }
    }
    return all;
  }();
  const Ids& ids = by_grammar.at(grammar);
  const auto found = ids.find(name);
  return found == ids.end() ? 0 : found->second;
}

}  // namespace

Document::Document(Language language, std::string_view text, Memory* memory, int first_line)
    : m_text(text),
      m_first_line(first_line),
      m_tree(Memory::parse(memory, k_grammars.at(static_cast<std::size_t>(language))(), text)) {}

std::string_view Node::type() const {
  return *this ? ts_node_type(m_node) : "";
}

std::string_view Node::text() const {
  if (!*this) {
    return {};
  }
  const std::uint32_t start = ts_node_start_byte(m_node);
  return m_document->m_text.substr(start, ts_node_end_byte(m_node) - start);
}

int Node::line() const {
  return *this ? m_document->m_first_line + static_cast<int>(ts_node_start_point(m_node).row) : 0;
}

int Node::end_line() const {
  return *this ? m_document->m_first_line + static_cast<int>(ts_node_end_point(m_node).row) : 0;
}

Node Node::field(std::string_view name) const {
  if (!*this) {
    return {};
  }
  return {ts_node_child_by_field_id(m_node, field_id(ts_tree_language(m_node.tree), name)),
          m_document};
}

std::vector<Node> Node::fields(std::string_view name) const {
  return children_in(name);
}

std::vector<Node> Node::children() const {
  return children_in({});
}

Damage Node::damage() const {
  Damage damage;
  int open_brackets = 0;
  int quotes = 0;
  // What parses is balanced, so only the rest is entered.
  TSTreeCursor cursor = ts_tree_cursor_new(m_node);
  for (bool more = has_error(); more;) {
    const Node node(ts_tree_cursor_current_node(&cursor), m_document);
    if (ts_node_is_error(node.m_node)) {
      damage.skipped.push_back(node.text());
    }
    if (node.has_error() && ts_tree_cursor_goto_first_child(&cursor)) {
      continue;
    }
    open_brackets += is_one_of(node.text(), {"(", "[", "{", "${"}) ? 1 : 0;
    open_brackets -= is_one_of(node.text(), {")", "]", "}"}) ? 1 : 0;
    quotes += is_one_of(node.text(), {"'", "\"", "`"}) ? 1 : 0;
    while (more && !ts_tree_cursor_goto_next_sibling(&cursor)) {
      more = ts_tree_cursor_goto_parent(&cursor);
    }
  }
  ts_tree_cursor_delete(&cursor);
  damage.is_balanced = open_brackets == 0 && quotes % 2 == 0;
  return damage;
}

Node Node::first_child() const {
  const std::uint32_t count = *this ? ts_node_named_child_count(m_node) : 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (const TSNode child = ts_node_named_child(m_node, index); !ts_node_is_extra(child)) {
      return {child, m_document};
    }
  }
  return {};
}

std::vector<Node> Node::children_in(std::string_view name) const {
  std::vector<Node> children;
  if (!*this) {
    return children;
  }
  // Indexing would take quadratic time over a long list.
  TSTreeCursor cursor = ts_tree_cursor_new(m_node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    const char* field = name.empty() ? "" : ts_tree_cursor_current_field_name(&cursor);
    if (ts_node_is_named(child) && !ts_node_is_extra(child) && field != nullptr && field == name) {
      children.emplace_back(child, m_document);
    }
  }
  ts_tree_cursor_delete(&cursor);
  return children;
}

}  // namespace assay::syntax
