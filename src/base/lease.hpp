#pragma once

#include <memory>

namespace assay {

/// Holds something, such as a lock, until the last copy goes.
using Lease = std::shared_ptr<void>;

}  // namespace assay
