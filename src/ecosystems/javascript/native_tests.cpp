#include "ecosystems/javascript/native_tests.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

/// Flags that make the script's one framework write a report. None where no flag surely would.
Strings report_flags(const Scripts& scripts, const std::string& file) {
  static const Regex framework(R"((?:^|[\s/])_?(mocha|jest|vitest)(?:\s|$))");
  const std::string last = steps_of(scripts.text("test")).back();
  Strings commands = scripts.reached_by("npm run test");
  for (const char* hook : {"npm run pretest", "npm run posttest"}) {
    append(commands, scripts.reached_by(hook));
  }
  const auto found = framework.find(last);
  if (!found || !only_starts_framework(last) ||
      std::ranges::count_if(commands, starts_framework) > 1) {
    return {};
  }
  if (found->at(1) == "mocha") {
    return {"--reporter", "xunit", "--reporter-option", "output=" + file};
  }
  return {found->at(1) == "jest" ? "--json" : "--reporter=json", "--outputFile=" + file};
}

}  // namespace

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request) {
  std::vector<NativeTests> plans;
  for (const Project* project : request.projects) {
    const std::string folder = normal_path(request.files.absolute(project->name.folder));
    const Json manifest = node::read_manifest(folder).value_or(Json());
    if (!has_test_script(manifest)) {
      continue;
    }
    Result<Stage> stage = script_stage(folder, "test", request.environment);
    if (!stage) {
      return fail(stage.error());
    }
    const std::string reports = request.make_folder();
    const Strings flags = report_flags(Scripts(manifest), join_path(reports, "report"));
    Strings& arguments = stage->command.arguments;
    append(arguments, !flags.empty() && arguments.front() == "npm" ? Strings{"--"} : Strings());
    append(arguments, flags);
    plans.push_back({{project}, {std::move(stage->command)}, flags.empty() ? "" : reports});
  }
  return plans;
}

}  // namespace assay::javascript
