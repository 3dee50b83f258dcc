// What C# and F# have in common: attributes that make a method a test.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ecosystems/dotnet/scan/tokens.hpp"
#include "model/tree/declaration.hpp"

namespace assay::dotnet {

/// The description of a test or a class that runs only when it is asked for.
constexpr std::string_view k_explicit = "explicit";

/// The attributes before one declaration.
class Attributes {
 public:
  /// Takes the list that the bracket at `index` opens.
  void take(const Tokens& tokens, std::size_t index);

  /// `name` is without a namespace and the ending `Attribute`.
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] bool mark_a_test() const;
  /// The test or the class that they stand before.
  [[nodiscard]] Declaration declare(Kind kind, const Token& name, int end_line) const;

 private:
  Strings m_names;
  int m_line = 0;
  std::string m_display_name;
};

/// Leaves out a group that is empty, unless it is a class that `inherits`, and so may have tests.
void add_member(std::vector<Declaration>& members, Declaration member, bool inherits = false);
/// Keeps the first test of each name.
void drop_overloads(std::vector<Declaration>& members);

}  // namespace assay::dotnet
