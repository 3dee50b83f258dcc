#pragma once

#include <cstdint>
#include <vector>

namespace assay {

/// Gives each weight one of `count` parts, from 0, so that the heaviest part is about as light as
/// it can be. Light neighbours stay together. It uses only whole numbers, so all machines agree.
std::vector<int> partition(const std::vector<std::int64_t>& weights, int count);

}  // namespace assay
