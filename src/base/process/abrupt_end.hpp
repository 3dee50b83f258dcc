// Ways out that unwind nothing, for any thread. They are as safe as SIGKILL: the reapers end the
// children, and the store stays whole. Unlike it, they run what `std::at_quick_exit` was given.
#pragma once

#include <string_view>

#include "base/time.hpp"

namespace assay {

/// Prints one of assay's messages, and exits as a command that could not run.
[[noreturn]] void end_with_error(std::string_view message);
/// Exits as an interrupted command, unless the process has ended by then.
void end_interrupted_after(Duration patience);

}  // namespace assay
