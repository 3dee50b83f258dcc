#include "ecosystems/javascript/native_tests.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/options.hpp"
#include "node/package.hpp"
#include "sessions/runtime.hpp"

namespace assay::javascript {
namespace {

/// The step that gets the arguments of `npm test`.
struct LastStep {
  std::string text;
  /// What takes arguments through the scripts that lead to it.
  Strings separators;
};

LastStep last_step_of(const Scripts& scripts) {
  static const Regex call(R"(^npm run(?:-script)? ([\w:.-]+)$)");
  constexpr std::size_t k_max_calls = 8;
  LastStep last{steps_of(scripts.text("test")).back()};
  for (auto called = call.find(last.text); called && last.separators.size() < k_max_calls;
       called = call.find(last.text)) {
    last.text = steps_of(scripts.text(std::string(called->at(1)))).back();
    last.separators.emplace_back("--");
  }
  return last;
}

/// None where no flag surely would make the step write a report.
Strings report_flags(const std::string& step, const std::string& file) {
  static const Regex framework(R"((?:^|[\s/])_?(mocha|jest|vitest)(?:\s|$))");
  const auto found = framework.find(step);
  if (!found || !only_starts_framework(step) || contains(step, "--outputFile")) {
    return {};
  }
  if (found->at(1) == "mocha") {
    return {"--reporter", "xunit", "--reporter-option", "output=" + file};
  }
  return {found->at(1) == "jest" ? "--json" : "--reporter=json", "--outputFile=" + file};
}

/// Node takes no option after a file's name, so these go through the environment.
Result<> add_node_reporter(Command& command, const std::string& file, const std::string& folder) {
  const std::string reporter = join_path(folder, "reporter.cjs");
  command.environment["NODE_OPTIONS"] +=
      fmt::format(" --test-reporter={} --test-reporter-destination={}", node::option_word(reporter),
                  node::option_word(file));
  return write_file(reporter, runtime_text("javascript/node_test/reporter.cjs"));
}

/// Makes the script's one framework write a report into `folder`, where that is possible.
Result<> ask_for_report(const Scripts& scripts, Stage& stage, const std::string& folder,
                        const NativeRequest& request) {
  static const Regex node_test(R"(\s--test(\s|$))");
  const Strings launches = launches_of(scripts, "test");
  const std::string file = join_path(folder, "report");
  if (launches.size() != 1) {
    return {};
  }
  if (node_test.found_in(launches.front()) && !contains(launches.front(), "--test-reporter")) {
    return add_node_reporter(stage.command, file, request.make_folder());
  }
  const LastStep last = last_step_of(scripts);
  if (const Strings flags = report_flags(last.text, file); !flags.empty()) {
    Strings arguments = last.separators;
    append(arguments, flags);
    add_script_arguments(stage, arguments);
  }
  return {};
}

bool is_mocha_error(std::string_view name) {
  static const Regex error(
      R"re(^("(before|after) (all|each)" hook|Uncaught error outside test))re");
  return error.found_in(name);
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
    const Scripts scripts(manifest);
    const std::string reports = request.make_folder();
    const Result<> asked =
        stage.and_then([&](Stage& own) { return ask_for_report(scripts, own, reports, request); });
    if (!asked) {
      return fail(asked.error());
    }
    const bool has_mocha = contains(join(launches_of(scripts, "test"), " "), "mocha");
    plans.push_back({.projects = {project},
                     .steps = {std::move(stage->command)},
                     .report_folder = reports,
                     .runs_parts_apart = !has_mocha,
                     .stands_for_error = is_mocha_error});
  }
  return plans;
}

}  // namespace assay::javascript
