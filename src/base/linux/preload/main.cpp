// A library that assay preloads into a test program, to stop it before `main` and fork it for each
// run. That saves loading the program and running its static initialisers each time.
//
// The first run has the arguments that the program was started with. So where a fork could differ
// from a plain process, the library only has to stand aside.

#include <dlfcn.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/linux/preload/probe.hpp"
#include "base/linux/reaper.hpp"
#include "base/process/fork_protocol.hpp"

namespace assay::preload {
namespace {

using Main = int (*)(int, char**, char**);

Main program_main = nullptr;
bool serves = false;

/// A program can replace a function of the C library's, as tests do to fake a failure.
bool has_plain_functions() {
  const auto library_of = [](auto* function) {
    Dl_info place{};
    dladdr(reinterpret_cast<const void*>(function), &place);
    return place.dli_fbase;
  };
  const auto are_plain = [&](auto*... functions) {
    return ((library_of(functions) == library_of(gnu_get_libc_version)) && ...);
  };
  return are_plain(_exit, _Fork, close, getauxval, getpgid, getpgrp, kill, mmap, mprotect, open,
                   prctl, read, sbrk, sigaction, signal, sigprocmask, sigwaitinfo, snprintf,
                   waitpid, write);
}

/// It is needed even where those are not plain.
void read_nothing() {
  const long nothing = syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY);
  syscall(SYS_dup3, nothing, STDIN_FILENO, 0);
  syscall(SYS_close, nothing);
}

/// Neither the program nor its children are to see it.
void remove_own_variable(char** variables) {
  constexpr std::string_view k_start = "LD_PRELOAD=";
  while (*variables != nullptr && std::strncmp(*variables, k_start.data(), k_start.size()) != 0) {
    ++variables;
  }
  if (*variables != nullptr) {
    std::memset(*variables, 0, std::strlen(*variables));
  }
  for (; *variables != nullptr; ++variables) {
    variables[0] = variables[1];
  }
}

/// The link puts this before every other initialiser, even the C library's, which sets `environ`.
[[gnu::constructor]] void prepare(int /*argc*/, char** argv, char** variables) {
  remove_own_variable(variables);
  const bool is_first = environ == nullptr;
  serves = is_first && has_plain_functions() && initialisers_can_be_shared(argv);
  if (!serves && !is_probe()) {
    read_nothing();
  }
}

/// The layout of the process as the kernel has it: see proc_pid_stat(5).
prctl_mm_map own_layout() {
  std::array<char, 2048> text{};
  const int file = open("/proc/self/stat", O_RDONLY);
  const bool is_read = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  std::array<unsigned long long, 52> field{};
  const char* at = is_read ? std::strrchr(text.data(), ')') : nullptr;
  for (std::size_t number = 3; at != nullptr && number < field.size(); ++number) {
    at = std::strchr(at + 1, ' ');
    field[number] = at == nullptr ? 0 : std::strtoull(at, nullptr, 10);
  }
  return {.start_code = field[26],
          .end_code = field[27],
          .start_data = field[45],
          .end_data = field[46],
          .start_brk = field[47],
          .brk = reinterpret_cast<std::uintptr_t>(sbrk(0)),
          .start_stack = field[28],
          .arg_start = field[48],
          .arg_end = field[49],
          .env_start = field[50],
          .env_end = field[51],
          .exe_fd = ~0U};
}

bool set_layout(const prctl_mm_map& layout) {
  return prctl(PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof layout, 0) == 0;
}

/// Makes the next request the arguments of the process, in /proc too. False if there is none.
bool take_request(char** argv, prctl_mm_map layout) {
  // The kernel reads arguments only from memory that no file backs.
  static auto* const request = static_cast<char*>(mmap(
      nullptr, forks::k_max_request, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const ssize_t size = read(STDIN_FILENO, request, forks::k_max_request);
  if (size <= 0) {
    return false;
  }
  for (char* word = request; *argv != nullptr; word += std::strlen(word) + 1) {
    *argv++ = word;
  }
  layout.arg_start = reinterpret_cast<std::uintptr_t>(request);
  layout.arg_end = layout.arg_start + size;
  return set_layout(layout);
}

/// Tells assay how a fork ends. Returns whether nothing is left of it, nor asked to stop.
bool follow(pid_t child, bool can_go_on) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  int status = 0;
  for (pid_t ended = 0; ended != child;) {
    ended = waitpid(-1, &status, WNOHANG);
    if (ended == 0 && sigwaitinfo(&awaited, nullptr) == SIGTERM) {
      // The signal was for the whole group, which the fork may have left.
      if (const pid_t group = getpgid(child); group > 0 && group != getpgrp()) {
        kill(-group, SIGTERM);
      }
      can_go_on = false;
    }
  }
  pid_t other = 1;
  while (other > 0) {
    other = waitpid(-1, nullptr, WNOHANG);
  }
  // What it has left running goes to the reaper, when this process ends.
  can_go_on = can_go_on && other < 0;
  const std::string_view first = can_go_on ? forks::k_ready : "";
  const std::string_view how = WIFEXITED(status) ? reaper::k_exited : reaper::k_signalled;
  std::array<char, 64> reply{};
  const int size =
      std::snprintf(reply.data(), reply.size(), "%.*s\n%.*s%d\n", static_cast<int>(first.size()),
                    first.data(), static_cast<int>(how.size()), how.data(),
                    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
  return write(STDIN_FILENO, reply.data(), size) == size && can_go_on;
}

/// A framework writes to each of its tests. Copying their pages at once spares a fault for each.
void copy_heap(const prctl_mm_map& layout) {
  constexpr std::size_t k_max_size = std::size_t{8} << 20;
  if (const std::size_t size = layout.brk - layout.start_brk; size <= k_max_size) {
    syscall(SYS_madvise, layout.start_brk, size, MADV_POPULATE_WRITE);
  }
}

/// Returns only in a fork, which is then as a plain process would be at `main`.
void serve(char** argv) {
  sigset_t all;
  sigset_t own_mask;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &own_mask);
  const struct sigaction usual{};
  struct sigaction own_action{};
  sigaction(SIGCHLD, &usual, &own_action);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::array<char, PATH_MAX> folder{};
  syscall(SYS_getcwd, folder.data(), folder.size());
  const prctl_mm_map layout = own_layout();
  const bool can_go_on = set_layout(layout);
  // `fork` would call the program's handlers. If it fails, this process is the last run itself.
  for (pid_t child = _Fork(); child > 0; child = _Fork()) {
    if (!follow(child, can_go_on) || !take_request(argv, layout)) {
      _exit(EXIT_SUCCESS);
    }
  }
  // An earlier run may have replaced the folder.
  syscall(SYS_chdir, folder.data());
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  read_nothing();
  copy_heap(layout);
  sigaction(SIGCHLD, &own_action, nullptr);
  sigprocmask(SIG_SETMASK, &own_mask, nullptr);
}

int before_main(int argc, char** argv, char** variables) {
  if (is_probe()) {
    end_probe();
  }
  if (serves) {
    const int error = errno;
    serve(argv);
    errno = error;
  }
  return program_main(argc, argv, variables);
}

}  // namespace
}  // namespace assay::preload

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the C library's name.
extern "C" [[gnu::visibility("default")]] int __libc_start_main(assay::preload::Main main, int argc,
                                                                char** argv, void* init, void* fini,
                                                                void* loader_fini, void* stack) {
  assay::preload::program_main = main;
  const auto real =
      reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
  return real(assay::preload::before_main, argc, argv, init, fini, loader_fini, stack);
}
