// Writes the skeleton of a suite for a type or a file.
#pragma once

#include "interfaces/capabilities/source_editor.hpp"

namespace assay::go {

std::vector<ScaffoldTarget> scaffold_targets_in(const std::string& file, std::string_view text,
                                                int line);
/// `target` is `FILE.go`, `FILE.go:LINE` or `FOLDER.Type`.
Result<std::optional<NewFile>> scaffold_suite(FileIndex& files, const std::string& target);

}  // namespace assay::go
