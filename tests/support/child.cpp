#include "support/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <stdexcept>

#include "base/fs/paths.hpp"
#include "base/process/command_strings.hpp"

namespace assay::test {
namespace {

constexpr int k_patience_ms = 600'000;

bool is_readable_within(const Descriptor& descriptor, int milliseconds) {
  pollfd source{.fd = descriptor.get(), .events = POLLIN};
  return poll(&source, 1, milliseconds) > 0;
}

void require(bool condition, std::string_view what) {
  if (!condition) {
    throw std::runtime_error(fmt::format("cannot {}", what));
  }
}

}  // namespace

Child::Child(const Command& command, Output output)
    : m_errors(memfd_create("errors", MFD_CLOEXEC)) {
  std::array<int, 2> ends{};
  const winsize size{.ws_row = 24, .ws_col = 100};
  require(output == Output::pipe ? pipe2(ends.data(), O_CLOEXEC) == 0
                                 : openpty(ends.data(), &ends[1], nullptr, nullptr, &size) == 0,
          "make a channel");
  m_output = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  if (output == Output::pipe) {
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "make a channel");
  } else {
    ends = {fcntl(ends[0], F_DUPFD_CLOEXEC, 0), fcntl(ends[1], F_DUPFD_CLOEXEC, 0)};
  }
  m_input = Descriptor(ends[0]);
  const Descriptor their_input(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, their_input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, m_errors.get(), STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  CommandStrings strings(command);
  // By the child's PATH, not by this process's.
  const std::string& name = command.arguments.front();
  const std::string program =
      contains(name, "/") ? name : find_program(name, command.environment).value_or(name);
  const int error =
      posix_spawnp(&m_pid, program.c_str(), &actions, nullptr, strings.argv(), strings.envp());
  posix_spawn_file_actions_destroy(&actions);
  require(error == 0, "start " + command.arguments.front());
}

Child::~Child() {
  if (m_pid != 0) {
    signal(SIGKILL);
    waitpid(m_pid, nullptr, 0);
  }
}

void Child::signal(int number) const {
  // To the system, 0 is the whole group of the test program.
  if (m_pid != 0) {
    kill(m_pid, number);
  }
}

bool Child::read_more() {
  std::array<char, 65536> bytes{};
  require(is_readable_within(m_output, k_patience_ms), "wait any longer for output");
  const ssize_t size = read(m_output.get(), bytes.data(), bytes.size());
  m_text.append(bytes.data(), std::max<ssize_t>(size, 0));
  return size > 0;
}

std::string Child::await_output(std::string_view text) {
  while (!contains(m_text, text)) {
    require(read_more(), fmt::format("find '{}' in:\n{}", text, m_text));
  }
  return m_text;
}

std::string Child::take_output() {
  read_more();
  return std::exchange(m_text, {});
}

Finished Child::wait() {
  close_input();
  while (m_output && read_more()) {
  }
  int status = 0;
  rusage usage{};
  wait4(std::exchange(m_pid, 0), &status, 0, &usage);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), m_text,
          read_file(fmt::format("/proc/self/fd/{}", m_errors.get())).value(), usage.ru_maxrss};
}

void await_file(const std::string& path) {
  const Descriptor events(inotify_init1(IN_CLOEXEC));
  inotify_add_watch(events.get(), std::string(parent_of(path)).c_str(), IN_CREATE | IN_MOVED_TO);
  std::array<char, 4096> ignored{};
  while (!is_file(path)) {
    require(is_readable_within(events, k_patience_ms) &&
                read(events.get(), ignored.data(), ignored.size()) > 0,
            "wait any longer for " + path);
  }
}

bool await_end(pid_t pid) {
  const Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
  return process ? is_readable_within(process, 10'000) : errno == ESRCH;
}

}  // namespace assay::test
