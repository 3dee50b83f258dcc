#include "base/linux/signal_names.hpp"

#include <csignal>
#include <cstring>

#include "base/result.hpp"
#include "base/text/text.hpp"

namespace assay {

std::string describe_signal(int signal) {
  const char* name = sigabbrev_np(signal);
  return name == nullptr ? fmt::format("signal {}", signal)
                         : fmt::format("SIG{} ({})", name, sigdescr_np(signal));
}

int signal_named(std::string_view name) {
  consume(name, "SIG");
  int number = SIGSYS;
  while (number > 0 && name != sigabbrev_np(number)) {
    --number;
  }
  return number;
}

}  // namespace assay
