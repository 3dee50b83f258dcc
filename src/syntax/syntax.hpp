// A thin, safe view of tree-sitter.
#pragma once

#include <tree_sitter/api.h>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "syntax/memory.hpp"

namespace assay::syntax {

enum class Language : std::uint8_t { go, javascript, typescript, tsx };

class Document;

/// What does not parse.
struct Damage {
  /// The text that the parser passed over.
  std::vector<std::string_view> skipped;
  /// Brackets and quotes pair up, as in code that is whole but newer than the grammar.
  bool is_balanced = true;
};

/// A node, or none. Asking none for anything gives none, or nothing.
class Node {
 public:
  Node() = default;
  Node(TSNode node, const Document* document) : m_node(node), m_document(document) {}

  explicit operator bool() const { return m_node.id != nullptr; }
  [[nodiscard]] std::string_view type() const;
  [[nodiscard]] std::string_view text() const;
  /// In the whole file, from 1.
  [[nodiscard]] int line() const;
  [[nodiscard]] int end_line() const;
  /// In bytes, from 0.
  [[nodiscard]] int column() const { return static_cast<int>(ts_node_start_point(m_node).column); }
  /// Whether it, or anything in it, does not parse.
  [[nodiscard]] bool has_error() const { return *this && ts_node_has_error(m_node); }
  [[nodiscard]] Damage damage() const;

  [[nodiscard]] Node field(std::string_view name) const;
  /// For a field that can repeat.
  [[nodiscard]] std::vector<Node> fields(std::string_view name) const;
  /// The named children, without comments.
  [[nodiscard]] std::vector<Node> children() const;
  [[nodiscard]] Node first_child() const;

 private:
  /// With a name, the children in that field.
  [[nodiscard]] std::vector<Node> children_in(std::string_view name) const;

  TSNode m_node{};
  const Document* m_document = nullptr;
};

/// The parse of a file or of a piece of one. The text must outlive it, and it its nodes.
class Document {
 public:
  Document(Language language, std::string_view text, Memory* memory = nullptr, int first_line = 1);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Node root() const { return {ts_tree_root_node(m_tree.get()), this}; }

 private:
  friend class Node;

  std::string_view m_text;
  int m_first_line;
  TreePointer m_tree;
};

}  // namespace assay::syntax
