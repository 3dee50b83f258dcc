// The log that the testing package writes for the go command's cache.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace assay::go {

/// The paths that a test process, started in `folder`, has looked at, each with whether it was
/// opened. Starting a program counts as opening it.
std::map<std::string, bool> paths_in_test_log(std::string_view log, std::string folder);

}  // namespace assay::go
