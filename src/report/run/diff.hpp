#pragma once

#include <string>

#include "model/run/verdict.hpp"

namespace assay {

/// The lines that differ, with a few around them: `-` marks the expected side, `+` the actual.
std::string diff_of(const Comparison& comparison);

}  // namespace assay
