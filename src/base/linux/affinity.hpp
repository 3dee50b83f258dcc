#pragma once

#include <functional>
#include <vector>

namespace assay {

/// Keeps the calling thread, and so the children that `work` starts, to some of its processors,
/// which count from 0. Empty is all of them.
void on_processors(const std::vector<int>& processors, const std::function<void()>& work);

}  // namespace assay
