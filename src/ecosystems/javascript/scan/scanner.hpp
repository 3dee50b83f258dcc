#pragma once

#include <string>
#include <string_view>

#include "interfaces/capabilities/source_editor.hpp"
#include "syntax/syntax.hpp"

namespace assay::javascript {

syntax::Language language_of(std::string_view file);

/// The suites and tests of a script, below a declaration for the file itself. Those that a helper
/// function makes are left to the runner, since they belong where it is called.
FileScan scan_file(const std::string& file, std::string_view text,
                   syntax::Memory* memory = nullptr);

/// For the test or the suite whose call starts at `offset`.
std::set<TextEdit> marker_edits(std::string_view text, std::size_t offset, Marker marker);

}  // namespace assay::javascript
