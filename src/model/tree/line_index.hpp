#pragma once

#include <string_view>
#include <vector>

#include "model/changes/coverage.hpp"

namespace assay {

/// Turns the bytes of a text into an editor's lines and columns. It refers to the text.
class LineIndex {
 public:
  explicit LineIndex(std::string_view text);

  [[nodiscard]] Position at(std::size_t offset) const;
  /// After so many bytes of a line. Past the end of the text, they count as they are.
  [[nodiscard]] Position at(int line, std::size_t bytes) const;

 private:
  std::string_view m_text;
  std::vector<std::size_t> m_starts;
  bool m_is_ascii;
};

}  // namespace assay
