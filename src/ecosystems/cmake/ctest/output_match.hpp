#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::cmake {

/// Searches output of any size for CMake regular expressions. Beyond 4 MiB it works in windows,
/// and can miss a match that is longer than 1 MiB.
class OutputMatch {
 public:
  static Result<OutputMatch> compile(const Strings& patterns);

  void feed(std::string_view bytes);
  /// Whether the lines that have ended so far hold a match.
  bool has_matched_a_line();
  /// The pattern that matched, once all of the output has been fed.
  std::optional<std::string> finish();

 private:
  void search(std::size_t end);

  std::vector<std::pair<std::string, Regex>> m_patterns;
  std::string m_window;
  bool m_is_first_window = true;
  std::optional<std::string> m_matched;
};

}  // namespace assay::cmake
