#include "ecosystems/cmake/reported_names.hpp"

namespace assay::cmake {
namespace {

Strings reported_names_of(const Node& node) {
  if (node.parent == nullptr || node.kind == Kind::bench) {
    return {};
  }
  if (node.parent->parent == nullptr) {
    return node.kind == Kind::group ? Strings() : Strings{node.key};
  }
  // An instance has its whole name as its key.
  const bool is_instance = contains(node.key, ".");
  return {is_instance ? node.key : node.parent->key + "." + node.key};
}

std::vector<NameCandidate> readings_of(const ReportedName& reported) {
  // CTest gives a test's name as its class too.
  const std::string name =
      reported.suite == reported.name ? reported.name : reported.suite + "." + reported.name;
  std::vector<NameCandidate> readings{{name}};
  const auto dot = name.find('.');
  if (dot != std::string::npos && name.find_first_of("/<") != std::string::npos) {
    // "Prefix/Suite/0.Test" and "Prefix/Suite.Test/0" are instances of "Suite.Test".
    const std::string test = name.substr(dot, name.find_first_of("/<", dot) - dot);
    for (const std::string_view suite : split(std::string_view(name).substr(0, dot), '/')) {
      readings.push_back({std::string(suite) + test, name});
    }
  }
  return readings;
}

}  // namespace

const ReportNameRules& reported_naming() {
  static constexpr ReportNameRules k_naming{reported_names_of, readings_of};
  return k_naming;
}

}  // namespace assay::cmake
