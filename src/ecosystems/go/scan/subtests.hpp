#pragma once

#include <vector>

#include "ecosystems/go/scan/evaluator.hpp"
#include "model/tree/declaration.hpp"

namespace assay::go {

/// The subtests that a test function's `t.Run` calls show: literal names and table rows.
std::vector<Declaration> find_subtests(const Item& function, Evaluator& evaluator);

}  // namespace assay::go
