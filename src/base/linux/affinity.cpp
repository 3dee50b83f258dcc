#include "base/linux/affinity.hpp"

#include <sched.h>
#include <algorithm>

namespace assay {

void on_processors(const std::vector<int>& processors, const std::function<void()>& work) {
  cpu_set_t own;
  if (processors.empty() || sched_getaffinity(0, sizeof own, &own) != 0) {
    work();
    return;
  }
  cpu_set_t chosen = own;
  for (int processor = 0, position = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, &own) != 0 && std::ranges::count(processors, position++) == 0) {
      CPU_CLR(processor, &chosen);
    }
  }
  sched_setaffinity(0, sizeof chosen, &chosen);
  work();
  sched_setaffinity(0, sizeof own, &own);
}

}  // namespace assay
