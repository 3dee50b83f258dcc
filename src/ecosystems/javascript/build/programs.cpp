#include "ecosystems/javascript/build/programs.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/javascript/project/compile_steps.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

/// The scripts to start for some labels. One that the test script leads to runs by way of that, so
/// that it gets the steps before it.
Result<Strings> scripts_for(const Strings& labels, const Scripts& scripts) {
  Strings reached{"test"};
  for (const std::string& command : scripts.reached_by("npm run test")) {
    append(reached, scripts.called_by(command));
  }
  Strings chosen;
  for (const std::string& label : labels) {
    if (scripts.text(label).empty()) {
      return fail("no script has the label '{}': there are '{}'", label,
                  join(scripts.names(), "', '"));
    }
    std::string script = std::ranges::count(reached, label) > 0 ? "test" : label;
    if (std::ranges::count(chosen, script) == 0) {
      chosen.push_back(std::move(script));
    }
  }
  return chosen.empty() ? Strings{"test"} : chosen;
}

/// Where no step plainly starts a framework, they go to the end of the script, as with npm.
void pass_on(const Strings& arguments, const Strings& launches, CommandTests& tests) {
  if (arguments.empty()) {
    return;
  }
  // The record of its steps must not have them.
  tests.is_test_script = false;
  const auto is_plain = [](const std::string& launch) {
    return only_starts_framework(steps_of(launch).back());
  };
  if (std::ranges::any_of(launches, is_plain)) {
    tests.arguments = " " + shell_line(arguments);
    return;
  }
  for (Stage& stage : tests.stages) {
    add_script_arguments(stage, arguments);
  }
}

std::shared_ptr<CommandTests> tests_of(const Configuration& configuration,
                                       Environment environment) {
  const Json& given = configuration.command;
  const std::string folder = given["cwd"].text();
  for (const auto& [name, value] : given["env"].members()) {
    environment[name] = value.text();
  }
  std::string programs;
  for (std::string_view above = folder; above != parent_of(above); above = parent_of(above)) {
    programs += join_path(above, "node_modules/.bin") + ":";
  }
  environment["PATH"].insert(0, programs);
  const std::string text = given["text"].text();
  auto tests = std::make_shared<CommandTests>();
  // The text is the project's own, from one of its scripts.
  tests->stages.push_back(
      {text, {{"sh", "-c", text}, folder, std::move(environment)}, Role::other});
  tests->named_launches = 1;
  tests->is_light = contains(text, "mocha");
  tests->is_chosen = configuration.is_chosen;
  tests->uses_host = configuration.uses_host;
  tests->host = given["host"].dump();
  return tests;
}

/// Adds what the test script does besides compiling and starting the configurations.
Result<> add_rest_of_script(std::vector<std::shared_ptr<Program>>& programs,
                            const Strings& commands, const ProjectContext& context) {
  const std::string folder = context.services().files().absolute(context.project().name.folder);
  const Json manifest = node::read_manifest(folder).value_or(Json());
  DoneSteps done = compiling_steps(folder, manifest);
  append(done.commands, commands);
  const std::vector<Role> left = done.roles_left(Scripts(manifest));
  if (!has_test_script(manifest) || (left.empty() && !programs.empty())) {
    return {};
  }
  Result<Stage> stage = script_stage(folder, "test", context.services().environment());
  if (!stage) {
    return fail(stage.error());
  }
  const bool has_configurations = !programs.empty();
  auto tests =
      programs.size() == 1 ? std::dynamic_pointer_cast<CommandTests>(programs.front()) : nullptr;
  if (!tests) {
    tests = std::make_shared<CommandTests>();
    tests->node.key = programs.size() > 1 ? stage->text : "";
    tests->has_only_steps = tests->runs_last = tests->is_light = has_configurations;
    tests->is_chosen = context.settings().get<Strings>("labels").empty();
    programs.push_back(tests);
  }
  tests->stages.push_back(std::move(*stage));
  tests->done = std::move(done);
  tests->has_configurations = has_configurations;
  tests->has_runners = std::ranges::any_of(
      left, [](Role role) { return role != Role::check && role != Role::build; });
  return {};
}

}  // namespace

Result<std::shared_ptr<CommandTests>> scripted_tests(const ProjectContext& context,
                                                     const Json& manifest) {
  const RunServices& services = context.services();
  const Scripts scripts(manifest);
  auto tests = std::make_shared<CommandTests>();
  tests->labels = context.settings().get<Strings>("labels");
  tests->is_test_script = tests->labels.empty();
  tests->skips_builds = context.settings().values.contains("compile");
  const Result<Strings> chosen = scripts_for(tests->labels, scripts);
  if (!chosen) {
    return fail(chosen.error());
  }
  Strings launches;
  for (const std::string& script : *chosen) {
    auto stage = script_stage(services.files().absolute(context.project().name.folder), script,
                              services.environment());
    if (!stage) {
      return fail(stage.error());
    }
    tests->stages.push_back(std::move(*stage));
    append(launches, launches_of(scripts, script));
  }
  pass_on(services.run_options().arguments, launches, *tests);
  tests->named_launches = static_cast<int>(launches.size());
  tests->is_light = !launches.empty() && std::ranges::all_of(launches, [](const std::string& each) {
    return contains(each, "mocha") && !contains(each, "--parallel");
  });
  for (const std::string& package : packages_of(context.project(), services.root())) {
    if (package != context.project().name.folder &&
        has_test_script(node::read_manifest(services.files().absolute(package)).value_or(Json()))) {
      tests->members.push_back(package);
    }
  }
  return tests;
}

Result<Programs> programs_of(const Configurations& configurations, const InputRecord& inputs,
                             const ProjectContext& context) {
  const auto shared_inputs = std::make_shared<const InputRecord>(inputs);
  std::vector<std::shared_ptr<Program>> programs;
  for (const Configuration& configuration : configurations.all) {
    std::shared_ptr<Program> program;
    if (configuration.command.exists()) {
      program = tests_of(configuration, context.services().environment());
    } else {
      auto hosted = std::make_shared<ConfiguredTests>();
      hosted->configuration = configuration;
      hosted->inputs = shared_inputs;
      program = std::move(hosted);
    }
    // A lone configuration needs no node of its own.
    if (configurations.all.size() > 1) {
      program->node.key = configuration.name;
    }
    programs.push_back(std::move(program));
  }
  return add_rest_of_script(programs, configurations.commands, context).map([&] {
    return Programs(programs.begin(), programs.end());
  });
}

}  // namespace assay::javascript
