#include "report/run/output_echo.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"

namespace assay {
namespace {

/// How many of the last bytes begin a character and do not end it.
std::size_t unfinished_size(std::string_view bytes) {
  constexpr unsigned char k_lowest_lead = 0xc2;
  for (std::size_t size = 1; size <= std::min<std::size_t>(bytes.size(), 3); ++size) {
    const std::string_view end = bytes.substr(bytes.size() - size);
    if (static_cast<unsigned char>(end.front()) >= k_lowest_lead) {
      return decode_utf8(end).valid ? 0 : size;
    }
  }
  return 0;
}

}  // namespace

std::string OutputEcho::take(const Node* test, std::string_view bytes) {
  std::string text;
  if (m_speaker != test) {
    if (trim(bytes).empty()) {
      return text;
    }
    text = pause() + m_style.paint(Colour::dim, "OUTPUT  " + (test == nullptr ? "outside any test"
                                                                              : title_of(*test)));
    text += "\n";
    m_speaker = test;
    m_heard.insert(test);
  }
  std::string whole = std::exchange(m_partial, {}).append(bytes);
  m_partial = whole.substr(whole.size() - unfinished_size(whole));
  whole.resize(whole.size() - m_partial.size());
  for (const char c : printable_block(whole)) {
    text.append(m_is_mid_line || c == '\n' ? "" : "    ") += c;
    m_is_mid_line = c != '\n';
  }
  return text;
}

std::string OutputEcho::pause() {
  m_speaker.reset();
  m_partial.clear();
  return std::exchange(m_is_mid_line, false) ? "\n" : "";
}

}  // namespace assay
