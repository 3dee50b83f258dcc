// Where a fuzz target hands its function to Go.
#pragma once

#include <optional>
#include <string_view>

#include "base/text/text.hpp"
#include "syntax/syntax.hpp"

namespace assay::go {

struct FuzzSite {
  /// The name of the target's parameter.
  std::string_view tester;
  /// The target's own statement that does it, if one can, and those before that.
  syntax::Node statement;
  std::vector<syntax::Node> earlier;
  /// Of the fuzzed arguments, if the function is written there.
  std::optional<Strings> types;

  /// gotest gives these to Go as they are. All others it encodes in a way of its own.
  [[nodiscard]] bool takes_plain_inputs() const;
};

FuzzSite fuzz_site_of(syntax::Node target);

}  // namespace assay::go
