#pragma once

#include <string>

#include "syntax/syntax.hpp"

namespace assay::javascript {

/// A title as far as the source tells it.
struct Title {
  /// To show: the title, or with its gaps as they are written.
  std::string text;
  /// See `Declaration::pattern`. Empty if the whole title is known.
  std::string pattern;
};

/// `is_format` is for the titles of `.each`, in which `%s` and `$name` are gaps too.
Title title_of(syntax::Node expression, bool is_format);

}  // namespace assay::javascript
