#include "base/process/stack_limit.hpp"

#include <sys/resource.h>
#include <algorithm>

namespace assay {

void allow_stack_of(std::size_t size) {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < size) {
    limit.rlim_cur = std::min<rlim_t>(size, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
}

}  // namespace assay
