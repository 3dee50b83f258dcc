// Reads the manual's pages. CONTRIBUTING.md describes the comments that they may have.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/process/environment.hpp"
#include "base/text/text.hpp"

namespace assay::test {

/// Commands that are shown together, and what they take to run.
struct Passage {
  /// A folder of examples/.
  std::string example = "go";
  Strings given;
  Environment variables;
  std::set<int> exit_codes{0};
  /// Each is one line of shell.
  Strings commands;
};

/// Relative to the checkout.
Strings manual_pages();
std::vector<Passage> passages_in(std::string_view page_text);
/// The first group of each match, outside fenced blocks.
Strings matches_in_prose(std::string_view page_text, const char* pattern);
/// What a link can name after its `#`.
Strings anchors_in(std::string_view page_text);

}  // namespace assay::test
