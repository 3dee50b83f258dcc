#pragma once

#include "base/text/text.hpp"

namespace assay {

/// Adds a file that an option names.
void note_own_output(const std::string& path);
/// The files that hold what this process writes, as absolute paths without links: those, the ones
/// that its output is redirected to, and those that later programs of its pipeline write, as `tee`
/// does.
Strings own_outputs();

}  // namespace assay
