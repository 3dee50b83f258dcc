// The names that the testing package gives subtests.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "model/tree/node.hpp"

namespace assay::go {

/// `TestÜ` and `Test_u` are tests, and `Testable` is not.
bool has_prefix(std::string_view name, std::string_view prefix);

/// What Go calls a node, markers and all, within its parent.
const std::string& go_name(const Node& node);
/// A benchmark's whole name. A suite's are below a function that is named after the suite.
std::string benchmark_name(const Node& benchmark);
/// The function or the method that a test is, or is a subtest of. A group is its own.
const Node& function_of(const Node& test);

/// Spaces become `_`, and what cannot be printed becomes its escape.
std::string rewrite_name(std::string_view name);

/// Numbers the repeated and the empty names among one test's subtests: `a`, `a#01`, `#00`.
class SiblingNames {
 public:
  std::string next(std::string_view name);

 private:
  std::unordered_map<std::string, int> m_uses;
};

}  // namespace assay::go
