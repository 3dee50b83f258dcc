#pragma once

#include <string>

#include "base/result.hpp"
#include "model/run/debugging.hpp"

namespace assay::node {

/// The `debug` field of an order to the runtime, as JSON.
std::string inspector_order(const Debugging& debugging);
/// An error if the inspector's port is taken.
Result<> check_port(const Debugging& debugging);

}  // namespace assay::node
