// The ways in which code reaches a test that neither imports nor runs it.
#pragma once

#include <string_view>

#include "syntax/syntax.hpp"

namespace assay::javascript {

struct SharedState {
  /// A test leaves a value in a variable that is not set afresh for the next.
  bool is_left_by_tests = false;
  /// As it loads, the script acts on something that it does not own.
  bool is_changed_by_loading = false;
};

/// What an expression changes, if it does.
syntax::Node target_of(syntax::Node node);

SharedState find_shared_state(std::string_view file, std::string_view text);

}  // namespace assay::javascript
