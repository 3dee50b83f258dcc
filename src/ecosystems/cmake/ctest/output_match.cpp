#include "ecosystems/cmake/ctest/output_match.hpp"

namespace assay::cmake {
namespace {

constexpr std::size_t k_window = std::size_t{4} << 20;
constexpr std::size_t k_overlap = std::size_t{1} << 20;

/// In CMake's dialect `.` matches a newline, braces are plain, a backslash only ever quotes the
/// next character, and inside brackets it is plain itself.
std::string translate(std::string_view pattern) {
  std::string out = "(?s)";
  while (!pattern.empty()) {
    if (pattern[0] == '[') {
      const std::size_t first = pattern.starts_with("[^") ? 2 : 1;
      const std::string_view set = pattern.substr(0, pattern.find(']', first + 1));
      out += set.substr(0, first);
      out += replace_all(replace_all(set.substr(first), "\\", "\\\\"), "[", "\\[");
      pattern.remove_prefix(set.size());
      continue;
    }
    const bool is_quoted = pattern.size() > 1 && consume(pattern, "\\");
    const std::string_view c = pattern.substr(0, 1);
    out += is_quoted || c == "{" || c == "}" ? regex_literal(c) : std::string(c);
    pattern.remove_prefix(1);
  }
  return out;
}

}  // namespace

Result<OutputMatch> OutputMatch::compile(const Strings& patterns) {
  OutputMatch match;
  for (const std::string& pattern : patterns) {
    const auto regex = Regex::compile(translate(pattern), Regex::Subject::bytes);
    if (!regex) {
      return fail("its property '{}' is not a valid regular expression", pattern);
    }
    match.m_patterns.emplace_back(pattern, *regex);
  }
  return match;
}

void OutputMatch::feed(std::string_view bytes) {
  // Each window is filled exactly, so that they lie in the same places however the bytes arrive.
  while (!bytes.empty() && !m_patterns.empty() && !m_matched) {
    const std::string_view piece = bytes.substr(0, k_window - m_window.size());
    bytes.remove_prefix(piece.size());
    if (piece.starts_with('\n') && m_window.ends_with('\r')) {
      m_window.pop_back();
    }
    m_window += replace_all(piece, "\r\n", "\n");
    if (m_window.size() == k_window) {
      // Leaving out the edge bytes keeps `^` and `$` from matching in the middle of the output.
      search(m_window.size() - 1);
      m_window.erase(0, m_window.size() - k_overlap);
      m_is_first_window = false;
    }
  }
}

bool OutputMatch::has_matched_a_line() {
  if (const auto end = m_window.rfind('\n'); end != std::string::npos) {
    search(end + 1);
  }
  return m_matched.has_value();
}

std::optional<std::string> OutputMatch::finish() {
  // CTest matches lines that it has ended itself.
  m_window += m_window.empty() || m_window.ends_with('\n') ? "" : "\n";
  search(m_window.size());
  return m_matched;
}

void OutputMatch::search(std::size_t end) {
  for (const auto& [pattern, regex] : m_patterns) {
    if (!m_matched && regex.found_in(m_window, m_is_first_window ? 0 : 1, end)) {
      m_matched = pattern;
    }
  }
}

}  // namespace assay::cmake
