#include "ecosystems/javascript/project/step_record.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/fs/paths.hpp"
#include "base/linux/proc_files.hpp"
#include "base/text/json_object.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

std::string record_folder(const ProjectContext& context) {
  return join_path(context.cache_folder(), "steps");
}

std::string key_of(const ProjectContext& context, const std::vector<Stage>& steps) {
  const RunServices& services = context.services();
  std::set<std::string> folders;
  for (const std::string& package : packages_of(context.project(), services.root())) {
    folders.insert(services.files().absolute(package));
  }
  for (const Stage& step : steps) {
    folders.insert(step.command.folder);
  }
  // A workspace's root, and the user's own settings, can lie above.
  for (std::string above = *folders.begin(); above != parent_of(above);) {
    above = std::string(parent_of(above));
    folders.insert(above);
  }
  folders.insert(value_of(services.environment(), "HOME"));
  Hasher key;
  key.add(stamp_of(own_program()));
  for (const std::string& folder : folders) {
    for (const std::string_view name :
         {node::k_manifest, {".npmrc"}, {".yarnrc"}, {"pnpm-workspace.yaml"}}) {
      key.add(folder).add(read_file(join_path(folder, name)).value_or(""));
    }
  }
  for (const auto& [name, value] : services.environment()) {
    if (!is_incidental_variable(name)) {
      key.add(name).add(value);
    }
  }
  return to_hex(key.value());
}

Stage stage_in(const Json& json, const Environment& environment) {
  Stage stage{.text = json["text"].text(),
              .command = {json["arguments"].texts(), json["folder"].text(), environment},
              .role = static_cast<Role>(json["role"].integer()),
              .holds_tests = json["holdsTests"].is_true()};
  for (const auto& [name, value] : json["variables"].members()) {
    stage.command.environment[name] = value.text();
  }
  return stage;
}

}  // namespace

std::optional<RecordedSteps> read_step_record(const ProjectContext& context) {
  const Json json = read_file(join_path(record_folder(context), "test.json"))
                        .and_then(Json::parse)
                        .value_or(Json());
  std::vector<Stage> steps;
  for (const Json& each : json["steps"].items()) {
    steps.push_back(stage_in(each, context.services().environment()));
  }
  if (steps.empty() || json["key"].text() != key_of(context, steps)) {
    return std::nullopt;
  }
  RecordedSteps record{.omits_runners = std::ranges::count(steps, Role::runner, &Stage::role) > 0};
  std::erase_if(steps, [](const Stage& step) {
    return step.role != Role::build && step.role != Role::call && step.role != Role::other;
  });
  const auto rest = std::ranges::find_if(steps, &Stage::holds_tests);
  const auto last = std::ranges::find_if(std::views::reverse(steps), [](const Stage& step) {
    return step.holds_tests || step.role == Role::call || starts_framework(step.text);
  });
  // A step that holds a framework may do more, as a shell script does.
  record.builds_late = std::any_of(rest, std::max(rest, last.base()), [](const Stage& step) {
    return !only_starts_framework(step.text);
  });
  record.builds.assign(steps.begin(), rest);
  record.rest.assign(rest, steps.end());
  return record;
}

void write_step_record(const ProjectContext& context, const std::vector<Stage>& steps) {
  const Environment& inherited = context.services().environment();
  JsonArray all;
  for (const Stage& step : steps) {
    JsonObject variables;
    for (const auto& [name, value] : step.command.environment) {
      if (!inherited.contains(name) || value_of(inherited, name) != value) {
        variables.text(name, value);
      }
    }
    all.add(JsonObject()
                .text("text", step.text)
                .texts("arguments", step.command.arguments)
                .text("folder", step.command.folder)
                .number("role", static_cast<std::uint64_t>(step.role))
                .flag("holdsTests", step.holds_tests)
                .object("variables", variables));
  }
  const std::string json =
      JsonObject().text("key", key_of(context, steps)).raw("steps", all.json()).json();
  // Without it, the next run only starts the package manager again.
  static_cast<void>(make_folders(context.cache_folder())
                        .and_then([&] { return make_private_folder(record_folder(context)); })
                        .and_then([&] {
                          return write_file(join_path(record_folder(context), "test.json"), json);
                        }));
}

}  // namespace assay::javascript
