#include "model/tree/line_index.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"

namespace assay {

LineIndex::LineIndex(std::string_view text)
    : m_text(text),
      m_starts{0},
      m_is_ascii(std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
    m_starts.push_back(end + 1);
  }
}

Position LineIndex::at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(m_starts, offset);
  return at(static_cast<int>(next - m_starts.begin()), offset - *(next - 1));
}

Position LineIndex::at(int line, std::size_t bytes) const {
  if (m_is_ascii || line < 1 || line > std::ssize(m_starts)) {
    return {line, static_cast<int>(bytes)};
  }
  const std::string_view before = m_text.substr(m_starts[line - 1], bytes);
  return {line, static_cast<int>(utf16_length(line == 1 ? without_bom(before) : before))};
}

}  // namespace assay
