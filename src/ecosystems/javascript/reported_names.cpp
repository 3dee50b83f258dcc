#include "ecosystems/javascript/reported_names.hpp"

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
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
    // In an attribute of XML, a line break that is not escaped reads as a space.
    if (contains(names.back(), "\n")) {
      names.push_back(replace_all(names.back(), "\n", " "));
    }
  }
  return names;
}

std::vector<NameCandidate> candidates_for(const ReportedName& reported) {
  const std::string& suite = reported.suite;
  // Mocha reports a hook that has failed as a test. In assay, that is the result of the hook's
  // test.
  static const Regex hook(R"re(^"(?:before|after) each" hook.* for "(.*)"$)re");
  const auto hooked = hook.find(reported.name);
  const std::string name = hooked ? std::string(hooked->at(1)) : reported.name;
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
