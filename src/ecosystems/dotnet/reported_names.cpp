#include "ecosystems/dotnet/reported_names.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/run/tree_levels.hpp"

namespace assay::dotnet {
namespace {

/// It ends the name of a group, which a test without rows must not be taken for.
constexpr char k_group_mark = '\n';

/// It starts the name of a row that is given without its method, as NUnit's `TestName` is.
constexpr char k_row_mark = '\t';

/// `name` below `parent`.
Strings full_names(const Node& parent, std::string name) {
  Strings names;
  for (const Node* above = &parent; above->parent != nullptr; above = above->parent) {
    // The topmost level may be a target framework.
    if (above->parent->parent == nullptr && above->key.starts_with("net")) {
      names.push_back(name);
    }
    name.insert(0, (above->kind == Kind::group ? above->label : above->key) + ".");
  }
  names.push_back(std::move(name));
  return names;
}

Strings reported_names_of(const Node& node) {
  if (node.parent == nullptr) {
    return {k_group_mark + node.label};
  }
  if (node.kind == Kind::group) {
    return full_names(*node.parent, node.label + k_group_mark);
  }
  Strings names = full_names(*node.parent, node.key);
  if (const Node* type = node.parent->parent) {
    append(names, full_names(*type, k_row_mark + node.key));
  }
  return names;
}

/// With its instance, as a runner has listed it, and without, as the source has it.
Strings spellings_of(const TestCase& test) {
  Strings labels;
  Strings keys;
  for (const Level& level : groups_of(test)) {
    labels.push_back(level.key + level.instance);
    keys.push_back(level.key);
  }
  return {join(labels, "."), join(keys, ".")};
}

std::vector<NameCandidate> candidates_for(const ReportedName& reported) {
  if (reported.name.empty() && reported.suite.empty()) {
    const std::string assembly = with_slashes(reported.origin);
    return {{k_group_mark + replace_all(name_of(assembly), ".dll", "")}};
  }
  TestCase test{.display_name = reported.name};
  take_type(test, reported.suite);
  const std::string shown = short_name(test, reported.name);
  const std::string whole = reported.method.empty() ? shown : short_name(test, reported.method);
  const std::string bare(
      trim(whole.substr(0, whole.ends_with(')') ? whole.find_first_of("<(") : whole.size())));
  std::vector<NameCandidate> readings;
  for (const std::string& type : spellings_of(test)) {
    if (reported.name.empty()) {
      readings.push_back({type + k_group_mark});
      continue;
    }
    for (const std::string& method : {whole, bare}) {
      const std::string name = fmt::format("{}.{}", type, method);
      const bool is_row = shown != method && shown.ends_with(')');
      readings.push_back({fmt::format("{}.{}", name, shown)});
      readings.push_back({name + k_group_mark, shown});
      readings.push_back({name, is_row ? shown : ""});
    }
    readings.push_back({fmt::format("{}.{}{}", type, k_row_mark, shown)});
  }
  // Expecto's adapter joins the lists.
  readings.push_back({reported.name});
  return readings;
}

}  // namespace

const ReportNameRules& reported_naming() {
  static constexpr ReportNameRules k_naming{reported_names_of, candidates_for};
  return k_naming;
}

}  // namespace assay::dotnet
