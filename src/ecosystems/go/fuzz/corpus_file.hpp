// The files that Go keeps a fuzz target's inputs in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace assay::go {

struct CorpusValue {
  /// See `canonical_type`.
  std::string type;
  /// An expression of that type. It may use the package math.
  std::string source;
};

Result<std::vector<CorpusValue>> parse_corpus_file(std::string_view text);
/// One name for each type: uint8 for byte, int32 for rune, and []byte.
std::string canonical_type(std::string_view type);

}  // namespace assay::go
