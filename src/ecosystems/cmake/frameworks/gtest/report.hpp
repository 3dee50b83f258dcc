// GoogleTest's JSON report, which it writes for a listing as well as for a run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ecosystems/cmake/path_resolver.hpp"
#include "model/tree/node.hpp"

namespace assay::cmake {

struct GTestCase {
  /// As the program names them: `Prefix/Suite/0` and `Test/1`.
  std::string suite;
  std::string name;
  std::optional<std::string> type_parameter;
  std::optional<std::string> value_parameter;
  std::string file;
  int line = 0;
  /// Only after a run, and only if the test ran.
  std::optional<TestResult> result;

  [[nodiscard]] std::string full_name() const { return suite + "." + name; }
  [[nodiscard]] bool is_disabled() const;
};

Result<std::vector<GTestCase>> read_gtest_report(const std::string& path);
/// Suite > test > instance. Each leaf's handle is its full name.
std::vector<ListedNode> arrange(const std::vector<GTestCase>& cases, const PathResolver& places);

}  // namespace assay::cmake
