#pragma once

#include "base/text/text.hpp"

namespace assay {

/// Starts the running program, even after its file has been replaced.
constexpr const char* k_own_program_link = "/proc/self/exe";
/// Has a link for each descriptor of the process that looks.
constexpr std::string_view k_own_descriptors = "/proc/self/fd";

/// The path of the running program.
std::string own_program();
/// The paths that a process has open, as far as the system tells.
Strings open_files(int process);

}  // namespace assay
