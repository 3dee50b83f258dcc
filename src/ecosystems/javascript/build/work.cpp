#include "ecosystems/javascript/build/work.hpp"

#include <algorithm>

#include "ecosystems/javascript/build/programs.hpp"
#include "ecosystems/javascript/project/compile_steps.hpp"
#include "ecosystems/javascript/project/step_record.hpp"

namespace assay::javascript {
namespace {

std::vector<Stage> stages_of(const std::vector<Strings>& steps, const std::string& folder,
                             const Environment& environment) {
  std::vector<Stage> stages;
  stages.reserve(steps.size());
  for (const Strings& step : steps) {
    stages.push_back(
        {replace_all(join(step, " "), " --silent", ""), {step, folder, environment}, Role::build});
  }
  return stages;
}

/// By the text of the scripts, where no run has shown it.
bool may_build(const Scripts& scripts) {
  Strings names{"test"};
  for (const std::string& command : scripts.reached_by("npm run test")) {
    const Strings called = scripts.called_by(command);
    append(names, called);
    if (called.empty() && !only_starts_framework(command) && role_of(command, "") != Role::check) {
      return true;
    }
  }
  return std::ranges::any_of(
      names, [&](const std::string& name) { return !scripts.text("pre" + name).empty(); });
}

/// A narrowed run takes the first steps of an earlier one as the project's build.
Work work_of_script(const ProjectContext& context, const Json& manifest,
                    std::shared_ptr<CommandTests> tests) {
  const RunServices& services = context.services();
  const std::string& folder = context.project().name.folder;
  Work work{.scripted = std::move(tests)};
  if (work.scripted->skips_builds) {
    work.steps = stages_of(chosen_compile_steps(manifest, context.settings()),
                           services.files().absolute(folder), services.environment());
    return work;
  }
  std::optional<RecordedSteps> record =
      work.scripted->is_test_script ? read_step_record(context) : std::nullopt;
  if (!record) {
    work.builds_first = !work.scripted->is_test_script || !work.scripted->members.empty() ||
                        may_build(Scripts(manifest));
  } else if (is_whole_run(context) || (record->omits_runners && services.selects_whole(folder))) {
    work.builds_first = !record->builds.empty() || record->builds_late;
  } else {
    work.steps = std::move(record->builds);
    work.scripted->replay = std::move(record->rest);
    work.scripted->has_set_up = std::ranges::count(work.steps, Role::other, &Stage::role) > 0;
    work.builds_late = record->builds_late;
  }
  work.builds_late = work.builds_late || work.builds_first;
  return work;
}

}  // namespace

Result<Work> plan_work(const ProjectContext& context, const Json& manifest) {
  const std::string folder = context.services().files().absolute(context.project().name.folder);
  if (!is_run_by_script(folder, manifest)) {
    return Work{stages_of(compile_steps(folder, manifest, context.settings()), folder,
                          context.services().environment())};
  }
  return scripted_tests(context, manifest).map([&](const std::shared_ptr<CommandTests>& tests) {
    return work_of_script(context, manifest, tests);
  });
}

}  // namespace assay::javascript
