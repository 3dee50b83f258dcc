// Every child runs under its own reaper: a second copy of this program, in a new session.
//
// The reaper is a subreaper, so it inherits whatever the child orphans, even after `setsid`. It is
// tied to assay by a socket. The kernel closes that however assay ends, SIGKILL included, and the
// reaper then ends everything below it. One reaper for each child also tells whose a stray is.
#pragma once

#include <chrono>
#include <string_view>

namespace assay::reaper {

/// argv[0] of a reaper. It leaves out "assay", so that `pkill -9 assay` leaves it to do its job.
constexpr std::string_view k_name = "test-reaper";
/// In its arguments, stands between the leftovers and the command.
constexpr std::string_view k_separator = "--";
/// Stands there instead for a command that is held for a debugger.
constexpr std::string_view k_hold_separator = "--hold";
/// And for one that may leave a server.
constexpr std::string_view k_spare_separator = "--spare";
/// And for one that the reaper starts again on request, as fork_protocol.hpp has it.
constexpr std::string_view k_restart_separator = "--restart";
/// Names the library that the child alone is to preload.
constexpr const char* k_preload_variable = "TEST_REAPER_PRELOAD";
constexpr int k_socket = 3;

// Requests to the reaper, one byte each.
constexpr char k_dump_stacks = 'q';
constexpr char k_stop = 't';
constexpr char k_interrupt = 'i';
constexpr char k_tear_down = 'T';
constexpr char k_finish = 'f';
constexpr char k_kill = 'k';
constexpr char k_suspend = 'z';
constexpr char k_resume = 'c';
/// Two more bytes follow this one: a signal for the child alone, and then its time in these steps.
constexpr char k_signal = 's';
constexpr std::chrono::milliseconds k_grace_step(250);

// Lines from the reaper: the id of a held child, one of the next three, then any number of strays.
constexpr std::string_view k_held = "held ";
constexpr std::string_view k_exited = "exit ";
constexpr std::string_view k_signalled = "signal ";
constexpr std::string_view k_not_started = "error ";
constexpr std::string_view k_stray = "stray ";

/// To be called first in `main`. Does not return in a process that was started as a reaper.
void take_over_if_asked(char** argv);

}  // namespace assay::reaper
