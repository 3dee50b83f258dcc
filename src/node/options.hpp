#pragma once

#include <string>
#include <string_view>

#include "base/text/text.hpp"

namespace assay::node {

/// As one word of NODE_OPTIONS, which Node splits by rules of its own.
inline std::string option_word(std::string_view text) {
  return '"' + with_backslashes(text, R"("\)") + '"';
}

}  // namespace assay::node
