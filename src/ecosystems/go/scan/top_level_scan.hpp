// The light first pass over a Go file. It only matches brackets, strings and comments, which is
// some fifty times faster than parsing and enough to find the top-level declarations.
#pragma once

#include <string_view>
#include <vector>

namespace assay::go {

/// A top-level `func`, `var`, `const`, `type` or `import`.
struct Item {
  std::string_view keyword;
  /// Empty for a method, and for a group in parentheses.
  std::string_view name;
  std::string_view text;
  int line = 0;
  int end_line = 0;
  /// The last run of adjacent comments within its brackets.
  std::string_view last_comments;
  /// The last pair of braces outside any other brackets.
  std::string_view last_block;
};

struct Outline {
  std::string_view source;
  std::string_view package;
  /// The expression of the `//go:build` line.
  std::string_view constraint;
  std::vector<Item> items;
  /// False if a bracket, a string or a comment is left open, or there is no package clause.
  bool balanced = true;
};

Outline outline_of(std::string_view source);

}  // namespace assay::go
