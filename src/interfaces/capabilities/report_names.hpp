// How an ecosystem's own tools name tests in their reports. Names are compared whole: one is never
// cut up to find its levels where the tree can give them.
#pragma once

#include "importers/imported_run.hpp"

namespace assay {

/// A way to understand a reported name.
struct NameCandidate {
  /// To be looked for among the `names_of` the nodes.
  std::string name;
  /// Unless it is empty, the test is a row or a subtest of that node, with this key.
  std::string child;
};

struct ReportNameRules {
  Strings (*names_of)(const Node& node) = nullptr;
  /// The likeliest first.
  std::vector<NameCandidate> (*candidates_for)(const ReportedName& reported) = nullptr;
  /// Its reports have every subtest. Otherwise one name may stand for a whole program.
  bool names_every_part = false;
};

}  // namespace assay
