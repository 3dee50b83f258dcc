#pragma once

#include <string>
#include <string_view>

namespace assay {

/// "SIGSEGV (Segmentation fault)", or "signal 40" for one that has no name.
std::string describe_signal(int signal);
/// Takes "SIGINT" or "INT". Zero for a name that is unknown.
int signal_named(std::string_view name);

}  // namespace assay
