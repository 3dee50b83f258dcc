#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "model/tree/id.hpp"
#include "model/tree/node.hpp"

namespace assay {

/// Tests that run and are shown, and whose failures do not fail the run.
struct Quarantine {
  /// By the id of a test, or of a group of them.
  std::map<std::string, std::string> reasons;

  [[nodiscard]] bool reaches(const ProjectName& project) const {
    return std::ranges::any_of(
        reasons, [&](const auto& entry) { return project_of(entry.first) == project; });
  }

  /// Gives a result its reason. A failed build is no failure of the test's.
  void apply(const Node& node, TestResult& result) const {
    if (reasons.empty() || result.cancelled || result.reason == Reason::build) {
      return;
    }
    for (const Node* each = &node; each != nullptr; each = each->parent) {
      if (const auto entry = reasons.find(each->id); entry != reasons.end()) {
        result.quarantine = entry->second;
        return;
      }
    }
  }
};

}  // namespace assay
