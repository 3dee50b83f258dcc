#include "ecosystems/cmake/frameworks/gtest/scanner.hpp"

#include <unordered_map>
#include <unordered_set>

#include "ecosystems/cmake/project/tokens.hpp"

namespace assay::cmake {
namespace {

class Scanner {
 public:
  Scanner(std::string_view text, FileScan& scan) : m_tokens(text), m_scan(scan) {}

  void scan() {
    for (advance(); !m_token.empty();) {
      const bool has_instances = is_one_of(m_token, {"TEST_P", "TYPED_TEST", "TYPED_TEST_P"});
      if (has_instances || is_one_of(m_token, {"TEST", "TEST_F", "GTEST_TEST", "GTEST_TEST_F"})) {
        take_macro(has_instances);
      } else {
        advance();
      }
    }
    m_scan.parsed = m_tokens.is_well_formed();
  }

 private:
  void advance() {
    m_token = m_tokens.next();
    if (m_body != nullptr && !m_token.empty()) {
      m_body->end_line = m_tokens.line();
      m_body = m_token == "}" && m_tokens.depth() <= m_outer_depth ? nullptr : m_body;
    }
  }

  /// Advances over the token if it is `mark`.
  bool accept(std::string_view mark) {
    if (m_token != mark) {
      return false;
    }
    advance();
    return true;
  }

  std::string_view accept_name() {
    const std::string_view name = leading_word(m_token);
    return !name.empty() && accept(name) ? name : "";
  }

  void take_macro(bool has_instances) {
    const int line = m_tokens.line();
    if (m_body != nullptr) {
      m_body->end_line = std::max(m_body->line, line - 1);  // Its closing brace is missing.
      m_body = nullptr;
    }
    m_outer_depth = m_tokens.depth();
    advance();
    const std::string_view suite = accept("(") ? accept_name() : "";
    const std::string_view name = accept(",") ? accept_name() : "";
    if (suite.empty() || name.empty() || !accept(")") || m_token == ";" ||
        !m_seen.insert(fmt::format("{}.{}", suite, name)).second) {
      return;
    }
    const auto [index, is_new] = m_suites.try_emplace(suite, m_scan.declarations.size());
    if (is_new) {
      m_scan.declarations.push_back({.key = std::string(suite), .kind = Kind::group, .line = line});
    }
    m_body = &m_scan.declarations[index->second].children.emplace_back(
        Declaration{.key = std::string(name),
                    .line = line,
                    .end_line = line,
                    .covers_children = has_instances});
  }

  Tokens m_tokens;
  FileScan& m_scan;
  std::string_view m_token;
  /// The test whose body is being read, and the depth around it.
  Declaration* m_body = nullptr;
  int m_outer_depth = 0;
  std::unordered_map<std::string_view, std::size_t> m_suites;
  std::unordered_set<std::string> m_seen;
};

}  // namespace

FileScan scan_gtest_file(const std::string& file, std::string_view text) {
  FileScan scan{.file = file, .floating = true};
  if (contains(text, "TEST")) {
    Scanner(text, scan).scan();
  }
  return scan;
}

}  // namespace assay::cmake
