#pragma once

#include <cstddef>

namespace assay {

/// Lets the main thread's stack grow to this many bytes, as far as the hard limit allows.
void allow_stack_of(std::size_t size);

}  // namespace assay
