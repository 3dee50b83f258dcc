#pragma once

#include <vector>

#include "ecosystems/go/scan/evaluator.hpp"
#include "model/tree/declaration.hpp"

namespace assay::go {

/// Gives a test the subtests that its function's `t.Run` calls show: literal names and table rows.
void find_subtests(const Item& function, Evaluator& evaluator, Declaration& test);

}  // namespace assay::go
