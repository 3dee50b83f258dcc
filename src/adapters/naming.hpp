// How an ecosystem's own tools name tests in their reports. Names are compared whole: one is never
// cut up to find its levels where the tree can give them.
#pragma once

#include "readers/reported.hpp"

namespace assay {

/// A way to understand a reported name.
struct Reading {
  /// To be looked for among the `names_of` the nodes.
  std::string name;
  /// Unless it is empty, the test is a row or a subtest of that node, with this key.
  std::string child;
};

struct Naming {
  Strings (*names_of)(const Node& node) = nullptr;
  /// The likeliest first.
  std::vector<Reading> (*readings_of)(const ReportedName& reported) = nullptr;
};

}  // namespace assay
