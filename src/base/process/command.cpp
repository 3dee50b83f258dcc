#include "base/process/command.hpp"

#include <csignal>

#include "base/linux/signal_names.hpp"

namespace assay {
namespace {

/// A shell adds the number of a signal to this.
constexpr int k_signal_base = 128;
constexpr int k_last_signal = 31;

}  // namespace

Exit Exit::of_shell_code(int code) {
  const int signal = code - k_signal_base;
  return signal > 0 && signal <= k_last_signal ? Exit{.signal = signal} : Exit{.code = code};
}

int Exit::shell_code() const {
  return signal == 0 ? code : k_signal_base + signal;
}

bool Exit::was_killed() const {
  return signal == SIGKILL;
}

std::string Exit::describe() const {
  return signal == 0 ? fmt::format("exited with code {}", code)
                     : "was killed by " + describe_signal(signal);
}

}  // namespace assay
