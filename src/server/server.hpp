#pragma once

#include <string>

#include "base/terminal/console.hpp"

namespace assay::server {

/// Speaks the Language Server Protocol on standard input and output until the client exits or
/// vanishes. `folder` serves a client that names none. Returns whether it was shut down first.
bool serve(Console& console, const std::string& folder);

}  // namespace assay::server
