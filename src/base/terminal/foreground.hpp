#pragma once

#include "base/async/task.hpp"
#include "base/process/command.hpp"

namespace assay {

/// Runs a program that the user talks to, on assay's own terminal. Ctrl-C is then that program's.
Task<Result<Exit>> run_in_foreground(const Command& command);

bool has_foreground_program();

/// Whether a person can type to this process.
bool has_keyboard();

}  // namespace assay
