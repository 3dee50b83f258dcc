#include "base/async/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "base/process/environment.hpp"

namespace assay {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      work(index);
    }
  };
  const std::size_t threads = std::min<std::size_t>(count, processor_count());
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < threads) {
    helpers.emplace_back(drain);
  }
  drain();
}

}  // namespace assay
