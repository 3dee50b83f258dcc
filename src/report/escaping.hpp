#pragma once

#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace assay {

/// Not for the start of a line, where more characters count.
inline std::string markdown_text(std::string_view text) {
  return with_backslashes(printable(text), "\\`*_[]<>&|~#$:@");
}

/// Not for an attribute.
inline std::string html_text(std::string_view text) {
  return replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;");
}

}  // namespace assay
