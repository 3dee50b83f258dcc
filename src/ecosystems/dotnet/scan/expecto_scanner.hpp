#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ecosystems/dotnet/scan/tokens.hpp"
#include "model/tree/declaration.hpp"

namespace assay::dotnet {

/// Finds Expecto's tests and lists in the values of one file, and follows how the file composes
/// them. What other files make of a value is left to the runner.
class ExpectoScanner {
 public:
  struct Binding {
    std::string name;
    /// It has the attribute `[<Tests>]`.
    bool is_marked = false;
    /// The tokens of its value.
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  explicit ExpectoScanner(const Tokens& tokens) : m_tokens(tokens) {}

  /// In the order of the file.
  void take_binding(const Binding& binding);
  std::vector<Declaration> take_declarations();

 private:
  struct Value {
    std::vector<Declaration> declarations;
    bool is_marked = false;
    /// It runs as a part of another value, and not in its own right.
    bool is_composed = false;
    std::size_t size = 0;
    int depth = 0;
  };
  /// A declaration, and the token at which it starts.
  using Found = std::vector<std::pair<std::size_t, Declaration>>;
  struct Title;

  std::vector<Declaration> declarations_in(std::size_t at, std::size_t end, int depth);
  std::size_t take_form(std::size_t at, std::size_t limit, int depth, Found& found);
  std::size_t take_local(std::size_t at, std::size_t limit, int depth);
  std::size_t take_unknown_call(std::size_t at, std::size_t limit, int depth, Found& found);
  bool is_first_use(const Declaration& declaration, const Found& found);
  void take_reference(std::size_t at, int depth, Found& found);
  void define(const std::string& name, Value value);
  [[nodiscard]] Title title_at(std::size_t at) const;
  [[nodiscard]] std::size_t end_of_call(std::size_t at, std::size_t limit) const;
  [[nodiscard]] std::size_t start_of_pipeline(std::size_t pipe) const;

  const Tokens& m_tokens;
  std::vector<Value> m_values;
  std::map<std::string, std::size_t> m_by_name;
  bool m_is_in_marked = false;
  /// Where the current binding has put what it took from others outside any list, by key and line.
  std::map<std::pair<std::string, int>, std::vector<std::size_t>> m_taken;
  std::size_t m_copies = 0;
};

}  // namespace assay::dotnet
