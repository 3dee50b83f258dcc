// The library of preload/, which the build embeds.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/process/command.hpp"

namespace assay {

std::span<const unsigned char> fork_library_bytes();

/// What LD_PRELOAD must hold for a command to serve forks. Nothing if the library cannot go into
/// its program, as with a script, a static program or a sanitizer. It blocks.
std::optional<std::string> fork_library_for(const Command& command);

}  // namespace assay
