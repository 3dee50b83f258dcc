// The log that the testing package writes for the go command's cache.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

namespace assay::go {

struct TestLog {
  /// The paths that it has looked at, each with whether it was opened. Starting a program counts as
  /// opening it.
  std::map<std::string, bool> paths;
  std::set<std::string> variables;
};

/// Of a test process that was started in `folder`.
TestLog read_test_log(std::string_view log, std::string folder);

}  // namespace assay::go
