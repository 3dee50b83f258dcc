#include "ecosystems/cmake/native_tests.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/build/configuration.hpp"

namespace assay::cmake {
namespace {

NativeTests plan_for(const Project& project, const std::string& source, const UsersBuild& users,
                     const NativeRequest& request) {
  NativeTests plan{
      .projects = {&project}, .report_folder = request.make_folder(), .runs_parts_apart = true};
  const auto add_step = [&](Strings arguments) {
    plan.steps.push_back({std::move(arguments), source, request.environment});
  };
  const std::optional<Preset>& preset = users.choice.preset;
  const std::string folder = users.folder.empty() ? request.make_folder() : users.folder;
  const auto config = request.settings.get<std::string>("config");
  if (!is_configured_for(folder, source)) {
    Strings configure{"cmake", "-S", ".", "-B", folder};
    append(configure, preset ? Strings{"--preset=" + preset->name} : Strings());
    append(configure, config.empty() ? Strings() : Strings{"-DCMAKE_BUILD_TYPE=" + config});
    append(configure, request.settings.get<Strings>("configure_flags"));
    add_step(std::move(configure));
  }
  Strings build{"cmake", "--build", folder, "--parallel", std::to_string(processor_count())};
  Strings test{"ctest", "--test-dir", folder};
  if (const auto& chosen = users.choice.test_preset()) {
    test = {"ctest", "--preset", chosen->name, "--overwrite", "BuildDirectory=" + folder};
  }
  if (const std::string name = configuration_for(folder, request.settings, preset); !name.empty()) {
    append(build, {"--config", name});
    append(test, {"-C", name});
  }
  append(test, {"--output-junit", join_path(plan.report_folder, "report.xml")});
  add_step(std::move(build));
  for (const auto& [name, value] : preset ? preset->build.environment : Environment()) {
    plan.steps.back().environment[name] = value;
  }
  add_step(std::move(test));
  return plan;
}

}  // namespace

Result<std::vector<NativeTests>> plan_native_tests(const NativeRequest& request) {
  std::vector<NativeTests> plans;
  for (const Project* project : request.projects) {
    const std::string source = normal_path(request.files.absolute(project->name.folder));
    const Result<UsersBuild> users = users_build(source, request.settings, request.environment);
    if (!users) {
      return fail(users.error());
    }
    plans.push_back(plan_for(*project, source, *users, request));
  }
  return plans;
}

}  // namespace assay::cmake
