#include "ecosystems/go/reported_names.hpp"

#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

/// A suite's fuzz target is a function of its own.
std::string slashed_name(const Node& node) {
  const bool is_function = node.parent->parent == nullptr ||
                           (node.kind == Kind::fuzz && node.parent->kind == Kind::group);
  return (is_function ? "" : slashed_name(*node.parent) + "/") + go_name(node);
}

Strings reported_names_of(const Node& node) {
  if (node.kind == Kind::bench) {
    return {};
  }
  return {node.root().label + "\n" + (node.parent == nullptr ? "" : slashed_name(node))};
}

std::vector<NameCandidate> candidates_for(const ReportedName& reported) {
  const std::string& name = reported.name;
  const std::string package = reported.suite + "\n";
  // What the two converters to JUnit call a package's own failure.
  if (name == "TestMain" || name.starts_with('[')) {
    return {{package + name}, {package}};
  }
  std::vector<NameCandidate> readings{{package + name}};
  for (auto slash = name.rfind('/');
       slash != std::string::npos && slash > 0 && readings.size() <= ImportedRun::k_max_depth;
       slash = name.rfind('/', slash - 1)) {
    readings.push_back({package + name.substr(0, slash), name.substr(slash + 1)});
  }
  return readings;
}

}  // namespace

const ReportNameRules& reported_naming() {
  static constexpr ReportNameRules k_naming{reported_names_of, candidates_for, true};
  return k_naming;
}

}  // namespace assay::go
