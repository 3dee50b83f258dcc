// JSON as the SDK reads it: with comments, and with commas before closing brackets.
#pragma once

#include <string>

#include "base/text/json.hpp"

namespace assay::dotnet {

struct CommentedJson {
  Json value;
  /// The names within the top's own members, in the file's order, which `Json` does not keep.
  Strings inner_names;
};

Result<CommentedJson> parse_commented_json(std::string_view text);
Result<CommentedJson> read_commented_json(const std::string& file);

}  // namespace assay::dotnet
