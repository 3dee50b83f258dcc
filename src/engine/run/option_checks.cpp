#include "engine/run/option_checks.hpp"

#include <algorithm>

namespace assay {

Result<> check_arguments(const RunOptions& options, const std::set<const Ecosystem*>& selected) {
  if (options.arguments.empty() || selected.size() < 2) {
    return {};
  }
  Strings names;
  for (const Ecosystem* ecosystem : selected) {
    names.emplace_back(ecosystem->name);
  }
  return fail(
      "the arguments after -- would go to {} projects alike: select a folder with one kind of them",
      join(names, " and "));
}

Strings idle_options(const RunOptions& options, const std::set<const Ecosystem*>& selected) {
  Strings warnings;
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    const auto given = options.settings.find(ecosystem.name);
    if (given == options.settings.end() || selected.empty() || selected.contains(&ecosystem) ||
        options.affected) {
      continue;
    }
    for (const SettingSpec& spec : ecosystem.settings) {
      if (given->second.values.contains(spec.name)) {
        warnings.push_back(fmt::format("{} is for {} projects, and none is selected", spec.option,
                                       ecosystem.name));
      }
    }
  }
  return warnings;
}

Strings idle_quarantine(const Quarantine& quarantine, const Selection& selection,
                        const std::vector<LoadedProject>& projects) {
  Strings warnings;
  for (const auto& [id, reason] : quarantine.reasons) {
    const ProjectName name = project_of(id).value_or(ProjectName());
    const auto owner = std::ranges::find(
        projects, name, [](const LoadedProject& each) { return each.project.name; });
    if (selection.takes_whole(name.folder) && !selection.sifts() &&
        (owner == projects.end() || owner->tree->find(id) == nullptr)) {
      warnings.push_back(
          fmt::format("the quarantine of {} has '{}', which matches no test: remove it, or take "
                      "the id from `assay list --ids`",
                      k_config_file, id));
    }
  }
  return warnings;
}

}  // namespace assay
