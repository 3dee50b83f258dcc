// Holds a new program at its first instruction, so that a debugger can attach to it and set
// breakpoints before any of it has run. These are the reaper's steps.
#pragma once

namespace assay::hold {

/// In the child, just before `exec`. Returns false, with errno, if the system forbids tracing.
bool prepare();

/// In the parent, after the child's `exec`. Leaves it stopped, with no tracer.
void leave_stopped(int child);

/// Ends the stop once a debugger has attached, and so holds the child itself. Returns whether it
/// has.
bool hand_over(int child);

/// Whether a debugger has attached to a process. Also true once the process has gone.
bool is_traced(int process);

}  // namespace assay::hold
