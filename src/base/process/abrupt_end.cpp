#include "base/process/abrupt_end.hpp"

#include <unistd.h>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "base/fs/files.hpp"

namespace assay {
namespace {

constexpr int k_cannot_run = 2;
constexpr int k_interrupted = 130;

[[noreturn]] void end_process(int code, std::string_view last_words) {
  // Threads tend to run out of something together, and only the first speaks.
  static std::mutex ending;
  const std::lock_guard lock(ending);
  write_all(STDERR_FILENO, last_words);
  std::quick_exit(code);
}

}  // namespace

void end_with_error(std::string_view message) {
  end_process(k_cannot_run, fmt::format("assay: {}\n", message));
}

void end_interrupted_after(Duration patience) {
  std::thread([patience] {
    std::this_thread::sleep_for(patience);
    end_process(k_interrupted, "");
  }).detach();
}

}  // namespace assay
