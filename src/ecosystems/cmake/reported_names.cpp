#include "ecosystems/cmake/reported_names.hpp"

namespace assay::cmake {
namespace {

/// Catch2 and doctest name a case alone, and a section after it with slashes. The mark keeps such
/// a name from standing for a test of CTest.
constexpr std::string_view k_case_mark = "\n";

std::string case_name_of(const Node& test) {
  std::string name = test.key;
  for (const Node* above = test.parent; above->kind != Kind::group; above = above->parent) {
    name.insert(0, above->key + "/");
  }
  return name.insert(0, k_case_mark);
}

Strings reported_names_of(const Node& node) {
  if (node.parent == nullptr || node.kind == Kind::bench) {
    return {};
  }
  if (node.parent->parent == nullptr) {
    return {node.key};
  }
  // An instance has its whole name as its key.
  const bool is_instance = contains(node.key, ".");
  Strings names{is_instance ? node.key : node.parent->key + "." + node.key};
  if (node.kind != Kind::group) {
    names.push_back(case_name_of(node));
  }
  return names;
}

std::vector<NameCandidate> candidates_for(const ReportedName& reported) {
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
  // Their class is `program.global` or a file, and no suite of GoogleTest has a dot.
  if (reported.suite == reported.name || contains(reported.suite, ".")) {
    readings.push_back({fmt::format("{}{}", k_case_mark, trim(reported.name))});
  }
  // A discovery module's TEST_PREFIX, as in "unit.Suite.Test" or "unit:a case".
  const auto prefix =
      reported.suite == reported.name ? name.find_first_of(".:") : std::string::npos;
  if (const auto rest = name.find_first_not_of(".: ", prefix); rest != std::string::npos) {
    readings.push_back({name.substr(rest)});
    readings.push_back({fmt::format("{}{}", k_case_mark, name.substr(rest))});
  }
  return readings;
}

}  // namespace

const ReportNameRules& reported_naming() {
  static constexpr ReportNameRules k_naming{reported_names_of, candidates_for};
  return k_naming;
}

}  // namespace assay::cmake
