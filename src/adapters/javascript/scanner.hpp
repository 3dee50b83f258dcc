#pragma once

#include <string>
#include <string_view>

#include "model/declaration.hpp"
#include "syntax/memory.hpp"

namespace assay::javascript {

/// The suites and tests of a script, below a declaration for the file itself. Those that a helper
/// function makes are left to the runner, since they belong where it is called.
FileScan scan_file(const std::string& file, std::string_view text,
                   syntax::Memory* memory = nullptr);

}  // namespace assay::javascript
