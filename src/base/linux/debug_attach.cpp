#include "base/linux/debug_attach.hpp"

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <csignal>

#include "base/fs/files.hpp"

namespace assay::hold {

bool prepare() {
  // SIGCONT ends a stop even when it is blocked, and the debugger is then not told of it.
  sigset_t resume;
  sigemptyset(&resume);
  sigaddset(&resume, SIGCONT);
  sigprocmask(SIG_BLOCK, &resume, nullptr);
  // The debugger is not its parent, which Yama would otherwise ask for.
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  return ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0;
}

void leave_stopped(int child) {
  waitpid(child, nullptr, 0);
  ptrace(PTRACE_DETACH, child, nullptr, SIGSTOP);
  siginfo_t stop{};
  waitid(P_PID, child, &stop, WSTOPPED | WEXITED | WNOWAIT);
}

bool is_traced(int process) {
  const std::string status = read_file(fmt::format("/proc/{}/status", process)).value_or("");
  return !contains(status, "\nTracerPid:\t0\n");
}

bool hand_over(int child) {
  if (!is_traced(child)) {
    return false;
  }
  // Otherwise each new thread would join the stop.
  kill(child, SIGCONT);
  return true;
}

}  // namespace assay::hold
