#include "base/linux/reaper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include "base/fs/files.hpp"
#include "base/linux/debug_attach.hpp"
#include "base/process/command_strings.hpp"
#include "base/process/fork_protocol.hpp"

namespace assay::reaper {
namespace {

using namespace std::chrono_literals;

/// Time for the child to print its stacks, or to delete half-written files.
constexpr Duration k_dump_grace = 3s;
constexpr Duration k_stop_grace = 1s;
constexpr Duration k_tear_down_grace = 30s;
/// Time for a process that is already on its way out, before it counts as a stray.
constexpr Duration k_stray_grace = 100ms;
constexpr std::size_t k_max_strays = 20;
/// No event tells of a debugger's attaching.
constexpr int k_hold_interval_ms = 10;

void tell(std::string_view kind, std::string_view detail) {
  write_all(k_socket, fmt::format("{}{}\n", kind, detail));
}

struct ProcessEntry {
  pid_t pid = 0;
  pid_t parent = 0;
  bool is_stopped = false;
};

std::vector<ProcessEntry> process_table() {
  std::vector<ProcessEntry> table;
  for (const FolderEntry& entry : list_folder("/proc")) {
    const auto pid = parse_int(entry.name);
    if (!pid) {
      continue;
    }
    // "pid (name) state parent ...", where the name may hold anything.
    const std::string stat = read_file(fmt::format("/proc/{}/stat", *pid)).value_or("");
    const auto fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
    if (fields.size() > 2) {
      table.push_back({*pid, parse_int(fields[2]).value_or(0), fields[1] == "T"});
    }
  }
  return table;
}

std::vector<pid_t> own_children() {
  std::vector<pid_t> children;
  for (const ProcessEntry& process : process_table()) {
    if (process.parent == getpid()) {
      children.push_back(process.pid);
    }
  }
  return children;
}

/// Stops a generation at a time, as a stopped parent neither starts children nor frees their ids.
/// Gives those that it stopped, parents first. A process that something else has stopped, or that
/// a debugger controls, is left to that.
std::vector<pid_t> stop_descendants() {
  std::vector<pid_t> stopped;
  std::set<pid_t> seen{getpid()};
  for (std::set<pid_t> parents; parents != seen;) {
    parents = seen;
    for (const auto& [pid, parent, is_stopped] : process_table()) {
      if (parents.contains(parent) && seen.insert(pid).second && !is_stopped &&
          !hold::is_traced(pid) && kill(pid, SIGSTOP) == 0) {
        stopped.push_back(pid);
      }
    }
  }
  return stopped;
}

std::string describe(pid_t pid) {
  std::string command = read_file(fmt::format("/proc/{}/cmdline", pid)).value_or("").substr(0, 200);
  std::ranges::replace_if(command, [](char c) { return c == '\0' || c == '\n'; }, ' ');
  return fmt::format("{} (pid {})", trim(command), pid);
}

/// A group's leader cannot start a session, as a test may want to. So the leader is a process that
/// has ended, and the group can be joined until that is reaped.
pid_t make_group() {
  alignas(16) std::array<char, std::size_t{32} << 10> stack;
  const auto lead = [](void*) { return setpgid(0, 0); };
  return clone(lead, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, nullptr);
}

class Reaper {
 public:
  explicit Reaper(std::string_view separator)
      : m_is_holding(separator == k_hold_separator),
        m_spares(separator == k_spare_separator),
        m_restarts(separator == k_restart_separator) {
    prctl(PR_SET_NAME, std::string(k_name).c_str());
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    close_range(k_socket + 1, ~0U, 0);
    fcntl(k_socket, F_SETFD, FD_CLOEXEC);
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, nullptr);
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGTERM);
    m_signals = Descriptor(signalfd(-1, &watched, SFD_CLOEXEC));
  }

  void run(char** command, const Strings& leftovers) {
    if (const int error = start(command); error != 0) {
      m_child = 0;
      m_is_holding = false;
      tell(k_not_started, std::to_string(error));
    } else if (m_is_holding) {
      hold::leave_stopped(m_child);
      tell(k_held, std::to_string(m_child));
    }
    if (m_restarts) {
      serve_restarts();
    }
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    while (reap() && (m_child != 0 || (!m_stopping && !m_spares)) && wait_for_event()) {
    }
    if (m_spares && m_child == 0 && !m_stopping) {
      return;
    }
    if (m_finishing && !m_stopping) {
      report_strays();
    }
    kill_everything();
    // Each reaper that shares them does this, so the last one finds nothing that still writes.
    if (is_orphaned()) {
      std::ranges::for_each(leftovers, remove_all);
    }
  }

 private:
  /// Whether assay has gone.
  static bool is_orphaned() {
    pollfd socket{.fd = k_socket};
    return poll(&socket, 1, 0) > 0 && (socket.revents & POLLHUP) != 0;
  }

  /// Ends with the first run that is stopped or leaves a process, which is then treated as any.
  void serve_restarts() {
    while (m_child != 0) {
      bool has_any = reap();
      while (m_child != 0 && wait_for_event()) {
        has_any = reap();
      }
      if (has_any || m_stopping || m_finishing) {
        break;
      }
      write_all(STDIN_FILENO,
                fmt::format("{}\n{}", forks::k_ready, std::exchange(m_exit_line, "")));
      if (const std::optional<Command> next = await_restart()) {
        CommandStrings strings(*next);
        if (const int error = start(strings.argv()); error != 0) {
          m_child = 0;
          tell(k_not_started, std::to_string(error));
        }
      }
    }
    m_restarts = false;
    write_all(k_socket, m_exit_line);
  }

  std::optional<Command> await_restart() {
    std::array<pollfd, 3> sources{{{.fd = STDIN_FILENO, .events = POLLIN},
                                   {.fd = m_signals.get(), .events = POLLIN},
                                   {.fd = k_socket, .events = POLLIN}}};
    while (poll(sources.data(), sources.size(), -1) > 0 && sources[0].revents == 0) {
      wait_for_event();
      if (m_stopping || m_finishing) {
        return std::nullopt;
      }
    }
    m_request.resize(forks::k_max_request);
    const ssize_t size = read(STDIN_FILENO, m_request.data(), m_request.size());
    if (size <= 0) {
      return std::nullopt;
    }
    const auto words = split({m_request.data(), static_cast<std::size_t>(size - 1)}, '\0');
    return Command{.arguments = {words.begin(), words.end()}};
  }

  /// Returns errno if the program could not be started.
  int start(char** command) {
    std::array<int, 2> failure{};
    const pid_t group = make_group();
    m_child = pipe2(failure.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (m_child < 0) {
      return errno;
    }
    if (m_child == 0) {
      setpgid(0, std::max(group, 0));
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (m_restarts) {
        close(STDIN_FILENO);
        open("/dev/null", O_RDONLY);
        // An earlier run may have replaced the folder.
        std::error_code ignored;
        std::filesystem::current_path(m_folder, ignored);
      }
      sigset_t none;
      sigemptyset(&none);
      sigprocmask(SIG_SETMASK, &none, nullptr);
      if (const char* library = std::getenv(k_preload_variable)) {
        setenv("LD_PRELOAD", library, 1);
        unsetenv(k_preload_variable);
      }
      if (!m_is_holding || hold::prepare()) {
        execvp(command[0], command);
      }
      write_all(failure[1], std::string(1, static_cast<char>(errno)));
      _exit(127);
    }
    close(failure[1]);
    const Descriptor report(failure[0]);
    unsigned char error = 0;
    return read(report.get(), &error, 1) == 1 ? error : 0;
  }

  /// Collects the dead. Returns whether any process is left.
  bool reap(int flags = WNOHANG) {
    for (;; flags = WNOHANG) {
      int status = 0;
      const pid_t pid = waitpid(-1, &status, flags);
      if (pid <= 0) {
        return pid == 0;
      }
      if (pid == m_child) {
        m_child = 0;
        m_exit_line = WIFEXITED(status) ? fmt::format("{}{}\n", k_exited, WEXITSTATUS(status))
                                        : fmt::format("{}{}\n", k_signalled, WTERMSIG(status));
        if (!m_restarts) {
          write_all(k_socket, m_exit_line);
        }
      }
    }
  }

  /// Returns false once the deadline has passed.
  bool wait_for_event() {
    std::array<pollfd, 2> sources{
        {{.fd = m_signals.get(), .events = POLLIN}, {.fd = k_socket, .events = POLLIN}}};
    m_is_holding = m_is_holding && m_child != 0 && !hold::hand_over(m_child);
    int patience = m_is_holding ? k_hold_interval_ms : -1;
    if (m_suspended_since) {
      patience = -1;
    } else if (m_deadline) {
      patience = static_cast<int>(std::max(0.0, in_milliseconds(*m_deadline - Clock::now())));
    }
    if (poll(sources.data(), m_orphaned ? 1 : 2, patience) == 0) {
      return !m_deadline;
    }
    if (signalfd_siginfo raised{}; sources[0].revents != 0 &&
                                   read(m_signals.get(), &raised, sizeof raised) > 0 &&
                                   raised.ssi_signo == SIGTERM) {
      obey(k_stop);
    }
    if (sources[1].revents != 0) {
      char request = k_stop;
      m_orphaned = read(k_socket, &request, 1) <= 0;
      obey(request);
    }
    return true;
  }

  void suspend() {
    m_suspended_since = Clock::now();
    m_suspended = stop_descendants();
  }

  /// Children first, so that no parent finds one stopped.
  void resume() {
    for (; !m_suspended.empty(); m_suspended.pop_back()) {
      kill(m_suspended.back(), SIGCONT);
    }
    if (const auto since = std::exchange(m_suspended_since, std::nullopt); since && m_deadline) {
      *m_deadline += Clock::now() - *since;
    }
  }

  void obey(char request) {
    // A stopped process could not act on a signal to end.
    resume();
    if (request == k_suspend) {
      suspend();
    } else if (request == k_finish) {
      m_finishing = true;
      end_within(k_stray_grace);
    } else if (request == k_kill) {
      m_stopping = true;
      end_within(0s);
    } else if (request == k_signal) {
      pass_signal();
    } else if (request != k_resume) {
      ask_to_end(request);
    }
  }

  void pass_signal() {
    std::array<unsigned char, 2> order{};
    const bool is_whole = read(k_socket, order.data(), order.size()) == 2;
    m_stopping = true;
    end_within(order[1] * k_grace_step);
    if (is_whole && m_child != 0) {
      kill(m_child, order[0]);
    }
  }

  void ask_to_end(char request) {
    m_stopping = true;
    Duration grace = request == k_dump_stacks ? k_dump_grace : k_stop_grace;
    grace = request == k_tear_down ? k_tear_down_grace : grace;
    end_within(m_is_holding ? 0s : grace);
    if (m_child != 0) {
      const int stop_signal = request == k_interrupt || request == k_tear_down ? SIGINT : SIGTERM;
      kill(request == k_dump_stacks ? m_child : -getpgid(m_child),
           request == k_dump_stacks ? SIGQUIT : stop_signal);
    }
  }

  void end_within(Duration grace) {
    m_deadline = std::min(m_deadline.value_or(Clock::time_point::max()), Clock::now() + grace);
  }

  void report_strays() {
    if (reap()) {
      auto strays = own_children();
      strays.resize(std::min(strays.size(), k_max_strays));
      for (const pid_t pid : strays) {
        tell(k_stray, describe(pid));
      }
    }
  }

  /// Kills only direct children, whose ids cannot be reused before they are reaped. Theirs come
  /// to us next.
  void kill_everything() {
    while (reap()) {
      const auto killed =
          std::ranges::count_if(own_children(), [](pid_t pid) { return kill(pid, SIGKILL) == 0; });
      if (killed == 0) {
        return;
      }
      reap(0);
    }
  }

  Descriptor m_signals;
  pid_t m_child = 0;
  std::optional<Clock::time_point> m_deadline;
  std::optional<Clock::time_point> m_suspended_since;
  std::vector<pid_t> m_suspended;
  bool m_is_holding;
  bool m_spares;
  bool m_restarts;
  std::filesystem::path m_folder = m_restarts ? std::filesystem::current_path() : "";
  std::string m_request;
  /// While it restarts, an exit is told only once it is known whether anything is left.
  std::string m_exit_line;
  bool m_stopping = false;
  bool m_finishing = false;
  bool m_orphaned = false;
};

}  // namespace

void take_over_if_asked(char** argv) {
  if (argv[0] == nullptr || argv[0] != k_name) {
    return;
  }
  Strings leftovers;
  for (++argv; *argv != nullptr && !is_one_of(*argv, {k_separator, k_hold_separator,
                                                      k_spare_separator, k_restart_separator});
       ++argv) {
    leftovers.emplace_back(*argv);
  }
  if (*argv != nullptr && argv[1] != nullptr) {
    Reaper(*argv).run(argv + 1, leftovers);
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace assay::reaper
