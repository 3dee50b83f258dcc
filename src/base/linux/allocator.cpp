#include "base/linux/allocator.hpp"

#include <malloc.h>

namespace assay {

void keep_freed_memory() {
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
}

}  // namespace assay
