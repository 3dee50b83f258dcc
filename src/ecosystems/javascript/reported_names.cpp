#include "ecosystems/javascript/reported_names.hpp"

#include "base/fs/paths.hpp"
#include "model/tree/id.hpp"
#include "model/tree/matching.hpp"

namespace assay::javascript {
namespace {

Strings reported_names_of(const Node& node) {
  Strings titles;
  const Node* file = &node;
  for (; file != nullptr && !is_file_node(*file); file = file->parent) {
    titles.insert(titles.begin(), file->label);
  }
  if (file == nullptr || (node.kind == Kind::group && file != &node)) {
    return {};
  }
  const std::string folder = project_of(node.id).value_or(ProjectName()).folder;
  Strings names{shorten_path(file->key, folder) + "\n" + join(titles, " > ")};
  if (file != &node) {
    names.push_back(join(titles, " "));
  }
  return names;
}

std::vector<NameCandidate> candidates_for(const ReportedName& reported) {
  const std::string& suite = reported.suite;
  const std::string& name = reported.name;
  // Vitest gives the file as the class, and as the name too if the file does not load.
  std::vector<NameCandidate> readings{{suite + "\n" + (name == suite ? "" : name)},
                                      {suite + " " + name}};
  // jest-junit and mocha-junit-reporter give the whole title. Mocha's own reporter gives a test
  // outside any suite no class.
  if (name.ends_with(suite) || suite == "Mocha Tests") {
    readings.push_back({name});
    readings.push_back({std::string(trim(name))});
  }
  return readings;
}

}  // namespace

const ReportNameRules& reported_naming() {
  static constexpr ReportNameRules k_naming{reported_names_of, candidates_for};
  return k_naming;
}

}  // namespace assay::javascript
