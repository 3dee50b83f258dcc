// Works out subtest names from syntax alone: literals, constants, and the rows of tables that are
// written in the same file.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ecosystems/go/scan/top_level_scan.hpp"
#include "syntax/syntax.hpp"

namespace assay::go {

/// A name in scope. The chain through `outer` is the whole scope; null is the file's.
struct Binding {
  enum class Role : std::uint8_t { unknown, value, type, row_key, row_value };

  std::string_view name;
  Role role = Role::unknown;
  /// The value or the type; for a loop's variable, the table.
  syntax::Node node;
  /// Identifies the loop of a loop's variable.
  const char* loop = nullptr;
  const Binding* outer = nullptr;
};
using Scope = const Binding*;

/// An expression with what is needed to read it.
struct Value {
  syntax::Node node;
  Scope scope = nullptr;
  /// For a literal that leaves its type out.
  syntax::Node type;
};

struct Row {
  /// The whole of the row, for its lines.
  syntax::Node element;
  Value key;
  Value value;
};

class Evaluator {
 public:
  /// A loop whose rows must each be chosen in turn before an expression has a value.
  struct Choice {
    const char* loop = nullptr;
    std::vector<Row> rows;
  };

  Evaluator(const Outline& outline, syntax::Memory* memory)
      : m_outline(outline), m_memory(memory) {}

  /// Parses a top-level item, once.
  syntax::Node parse(const Item& item);
  /// For an item that is only needed for a while.
  [[nodiscard]] syntax::Document parse_apart(const Item& item) const;
  /// Adds the names that a statement declares. Others leave the scope as it is.
  Scope declare(syntax::Node statement, Scope scope);
  Scope bind(Binding binding);
  /// Adds a name whose value is not known.
  Scope hide(std::string_view name, Scope scope);
  /// Past 2,000 names in scope, any other counts as a local one whose value is not known.
  static const Binding* find_local(std::string_view name, Scope scope);

  /// Null unless the file declares it.
  const Item* function_named(std::string_view name);

  /// The function whose assignments can invalidate a variable.
  void enter(std::string_view function_text);
  /// If the string depends on a loop with no chosen row, `choice` is set to that loop.
  std::optional<std::string> string_of(const Value& value, std::optional<Choice>& choice);
  /// Empty unless the table is a literal.
  std::vector<Row> rows_of(const Value& table);
  /// A row's `Desc` or else its `Name`, which gotest's Each calls it. Empty if it has neither, and
  /// nothing if the source does not tell.
  std::optional<std::string> title_of(const Row& row);
  void choose(const char* loop, const Row& row) { m_chosen[loop] = &row; }
  void unchoose(const char* loop) { m_chosen.erase(loop); }

 private:
  Scope declare_values(const std::vector<syntax::Node>& names, syntax::Node values, Scope scope);
  const Binding* find(std::string_view name, Scope scope);
  [[nodiscard]] std::string_view text_to_parse(const Item& item) const;
  [[nodiscard]] bool is_assigned(std::string_view target) const;

  std::optional<std::string> evaluate(const Value& value);
  Value resolve(const Value& value);
  Value resolve_name(const Value& name);
  const Row* chosen_row(const char* loop, const Value& table);
  Value field_of(const Value& record, std::string_view name);
  syntax::Node underlying(syntax::Node type, Scope scope);

  const Outline& m_outline;
  syntax::Memory* m_memory;
  std::map<const Item*, syntax::Document> m_documents;
  std::deque<Binding> m_bindings;
  std::unordered_map<std::string_view, const Binding*> m_globals;
  /// The items that may declare each name. Filled when the first is looked up.
  std::optional<std::unordered_map<std::string_view, std::vector<const Item*>>> m_declarers;
  std::unordered_set<const Item*> m_declared;
  /// Filled when the first is looked up.
  std::unordered_map<std::string_view, const Item*> m_functions;
  std::unordered_map<const char*, const Row*> m_chosen;
  /// For each assignment, its function's text up to the end of its target, by that target's last
  /// names.
  std::unordered_map<std::string_view, std::vector<std::string_view>> m_assignments;
  std::optional<Choice> m_needed;
  /// Steps left for one name. It ends cycles, and chains that would overflow the stack.
  int m_fuel = 0;
  bool m_field_is_omitted = false;
};

}  // namespace assay::go
