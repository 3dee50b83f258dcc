#pragma once

#include <vector>

#include "model/tree/declaration.hpp"

namespace assay::go {

/// A scan has each type's methods in a group of the type's name. This moves them to the suites and
/// the testify functions that run them, in whichever file those are.
void link_suites(std::vector<FileScan>& scans);

}  // namespace assay::go
