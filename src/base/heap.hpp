#pragma once

#include <malloc.h>
#include <cstddef>

namespace assay {

/// Of a block from `malloc`; 0 for null.
inline std::size_t allocated_size(const void* block) {
  return malloc_usable_size(const_cast<void*>(block));
}

}  // namespace assay
