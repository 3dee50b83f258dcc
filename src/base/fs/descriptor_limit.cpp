#include "base/fs/descriptor_limit.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <algorithm>
#include <cerrno>
#include <climits>
#include <thread>
#include <vector>

#include "base/process/abrupt_end.hpp"

namespace assay {
namespace {

constexpr int k_kept_for_reading = 8;
/// Descriptors are given out from the lowest up, so the highest numbers are the last to be free.
constexpr int k_numbers_looked_at = 128;
constexpr std::chrono::milliseconds k_retry_interval{10};
constexpr int k_max_retries = 100;

int descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
}

[[noreturn]] void end_for_lack_of_descriptors() {
  end_with_error(
      fmt::format("too many open files for the limit of {}: raise ulimit -n", descriptor_limit()));
}

}  // namespace

bool has_spare_descriptors(int count) {
  const int limit = descriptor_limit();
  std::vector<pollfd> numbers;
  for (int number = std::max(0, limit - k_numbers_looked_at); number < limit; ++number) {
    numbers.push_back({.fd = number});
  }
  poll(numbers.data(), numbers.size(), 0);
  return std::ranges::count(numbers, POLLNVAL, &pollfd::revents) >= count + k_kept_for_reading;
}

void require_spare_descriptors(int count) {
  if (!has_spare_descriptors(count)) {
    end_for_lack_of_descriptors();
  }
}

bool DescriptorWait::should_retry() {
  const int error = errno;
  if (error != EMFILE && error != ENFILE) {
    return false;
  }
  if (++m_tries <= k_max_retries) {
    std::this_thread::sleep_for(k_retry_interval);
    return true;
  }
  if (error == ENFILE) {
    end_with_error("too many open files in the system: raise fs.file-max with sysctl");
  }
  end_for_lack_of_descriptors();
}

}  // namespace assay
