#include "ecosystems/dotnet/native_tests.hpp"

#include <map>
#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/project/global_json.hpp"
#include "ecosystems/dotnet/project/solution.hpp"

namespace assay::dotnet {
namespace {

/// `file` is a solution or a project.
NativeTests plan_for(const std::string& file, const NativeRequest& request) {
  Strings arguments{"dotnet", "test"};
  NativeTests plan;
  // There, each framework has an option of its own for a report, or none.
  if (chooses_testing_platform(file)) {
    append(arguments,
           {is_solution_file(file) ? "--solution" : "--project", std::string(name_of(file))});
  } else {
    plan.report_folder = request.make_folder();
    append(arguments, {std::string(name_of(file)), "--logger", "trx", "--results-directory",
                       plan.report_folder});
    if (const auto settings = request.settings.get<std::string>("run_settings");
        !settings.empty()) {
      append(arguments, {"--settings", request.files.absolute(settings)});
    }
  }
  if (const auto name = request.settings.get<std::string>("configuration"); !name.empty()) {
    append(arguments, {"--configuration", name});
  }
  if (const auto frameworks = request.settings.get<Strings>("frameworks"); frameworks.size() == 1) {
    append(arguments, {"--framework", frameworks.front()});
  }
  append(arguments, request.settings.get<Strings>("build_flags"));
  plan.steps.push_back({std::move(arguments), std::string(parent_of(file)), request.environment});
  return plan;
}

}  // namespace

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request) {
  std::map<std::string, std::vector<const Project*>> by_file;
  for (const Project* project : request.projects) {
    const std::string& solution = project->listed_in;
    const bool takes_solution = !solution.empty() && !is_absolute(solution) &&
                                request.selection.takes_whole(std::string(parent_of(solution)));
    by_file[request.files.absolute(takes_solution ? solution : project->manifest)].push_back(
        project);
  }
  std::vector<NativeTests> plans;
  for (auto& [file, projects] : by_file) {
    plans.push_back(plan_for(file, request));
    plans.back().projects = std::move(projects);
  }
  return plans;
}

}  // namespace assay::dotnet
