#pragma once

#include <string>
#include <unordered_set>

#include "report/style.hpp"

namespace assay {

/// Sets out what tests print as it comes, under the name of whoever is printing.
class OutputEcho {
 public:
  explicit OutputEcho(const Style& style) : m_style(style) {}

  /// `test` is null outside any test.
  std::string take(const Node* test, std::string_view bytes);
  /// What has to come before any other line.
  std::string pause();
  [[nodiscard]] bool has_shown(const Node& test) const { return m_heard.contains(&test); }

 private:
  const Style& m_style;
  /// Nothing if another line has come since.
  std::optional<const Node*> m_speaker;
  std::unordered_set<const Node*> m_heard;
  bool m_is_mid_line = false;
  /// The start of a character whose other bytes are yet to come.
  std::string m_partial;
};

}  // namespace assay
