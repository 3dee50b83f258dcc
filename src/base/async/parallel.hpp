#pragma once

#include <cstddef>
#include <functional>

namespace assay {

/// Calls `work` for each index below `count`, on all processors, and returns when all are done.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace assay
