#include "ecosystems/javascript/build/builder.hpp"

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/javascript/build/programs.hpp"
#include "ecosystems/javascript/project/build_failure.hpp"
#include "ecosystems/javascript/project/compile_steps.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/package_inputs.hpp"
#include "ecosystems/javascript/project/step_record.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

Task<std::optional<TestResult>> run_steps(RunServices& services, const std::vector<Stage>& steps) {
  for (const Stage& step : steps) {
    Command command = step.command;
    command.environment["npm_config_update_notifier"] = "false";
    Excerpt output;
    const OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
    const Result<Exit> exit = co_await services.run_tool(command, sinks);
    if (!exit || !exit->ok()) {
      const std::string how =
          exit ? fmt::format("`{}` {}", step.text, exit->describe()) : exit.error().message;
      co_return build_failure(how, output.text(), command.folder, services.root());
    }
  }
  co_return std::nullopt;
}

std::vector<Stage> stages_of(const std::vector<Strings>& steps, const std::string& folder,
                             const Environment& environment) {
  std::vector<Stage> stages;
  stages.reserve(steps.size());
  for (const Strings& step : steps) {
    stages.push_back({replace_all(join(step, " "), " --silent", ""), {step, folder, environment}});
  }
  return stages;
}

/// Hands the builds of an earlier run to the engine, which skips them while they are current.
std::vector<Stage> take_builds_from_record(const ProjectContext& context, CommandTests& tests) {
  const RunServices& services = context.services();
  if (!tests.is_test_script || is_whole_run(context)) {
    return {};
  }
  std::optional<RecordedSteps> record = read_step_record(context);
  if (!record || (record->omits_runners && services.selects_whole(context.project().name.folder))) {
    return {};
  }
  tests.replay = std::move(record->rest);
  return std::move(record->builds);
}

class PackageBuilder final : public Builder {
 public:
  /// Without `scripted`, the package has configurations.
  PackageBuilder(ProjectContext& context, std::string folder, std::vector<Stage> steps,
                 std::shared_ptr<const CommandTests> scripted, Lease lock)
      : m_context(context),
        m_services(context.services()),
        m_folder(std::move(folder)),
        m_steps(std::move(steps)),
        m_scripted(std::move(scripted)),
        m_lock(std::move(lock)) {}

  Task<Result<BuildKey>> key(ProjectContext& /*context*/, const BuildRecord& /*last*/) override {
    std::vector<Input> inputs = co_await find_inputs();
    co_await offload([this] { m_recipe = recipe(); });
    co_return BuildKey{m_recipe, std::move(inputs)};
  }

  Task<std::optional<Built>> reuse(ProjectContext& /*context*/, const BuildRecord& last) override {
    co_return co_await configure(last.inputs);
  }

  Task<> build(std::vector<BuildOrder> orders) override {
    for (const BuildOrder& order : orders) {
      InputRecord inputs = order.inputs;
      const std::optional<TestResult> failure = co_await compile(inputs);
      if (failure) {
        order.deliver({.record = {std::move(inputs)}, .problem = *failure, .reads_anything = true});
      } else {
        Built built = co_await configure(inputs);
        built.reads_anything = !m_steps.empty();
        order.deliver(std::move(built));
      }
    }
    m_lock.reset();
  }

 private:
  Task<std::vector<Input>> find_inputs() {
    PackageInputs found;
    co_await offload([&] { found = inputs_of_package(m_folder, !m_steps.empty()); });
    m_files_state = found.state;
    co_return std::move(found.inputs);
  }

  [[nodiscard]] Hash recipe() const {
    Hasher recipe;
    recipe.add(m_folder);
    if (m_steps.empty()) {
      return recipe.value();
    }
    recipe.add(state_beyond_the_record(m_folder));
    for (const auto& [name, value] : m_services.environment()) {
      if (!is_incidental_variable(name)) {
        recipe.add(name).add(value);
      }
    }
    for (const Stage& step : m_steps) {
      recipe.add(step.command.folder).add(join(step.command.arguments, "\n"));
    }
    return recipe.value();
  }

  /// Unless they fail, `inputs` becomes the state of the package's files after the steps.
  Task<std::optional<TestResult>> compile(InputRecord& inputs) {
    if (m_steps.empty()) {
      co_return std::nullopt;
    }
    const Lease slot = co_await m_services.build_slot();
    const Lease step = m_context.show("compiling");
    std::optional<TestResult> failure = co_await run_steps(m_services, m_steps);
    if (!failure) {
      std::vector<Input> files = co_await find_inputs();
      const InputRecord before = std::move(inputs);
      inputs = co_await m_services.fingerprint(std::move(files), WallClock::now(), before);
    }
    co_return failure;
  }

  Task<Built> configure(const InputRecord& inputs) {
    m_lock.reset();
    Built built{.record = {inputs, m_recipe}};
    if (m_scripted) {
      built.programs.push_back(m_scripted);
      co_return built;
    }
    const auto configurations =
        co_await evaluate_configurations(m_services, m_context, m_files_state);
    if (configurations) {
      built.programs = programs_of(*configurations, inputs, m_services.environment());
    } else {
      built.problem = Refusal{configurations.error().message};
    }
    co_return built;
  }

  ProjectContext& m_context;
  RunServices& m_services;
  std::string m_folder;
  std::vector<Stage> m_steps;
  std::shared_ptr<const CommandTests> m_scripted;
  Lease m_lock;
  Hash m_recipe = k_no_hash;
  Hash m_files_state = k_no_hash;
};

}  // namespace

Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context) {
  const std::string folder = context.services().files().absolute(context.project().name.folder);
  const auto manifest = node::read_manifest(folder);
  if (const Result<> usable = manifest.and_then(std::bind_front(check_installed, folder));
      !usable) {
    co_return fail(usable.error());
  }
  const Environment& environment = context.services().environment();
  std::vector<Stage> steps;
  std::shared_ptr<CommandTests> scripted;
  if (is_run_by_script(folder, *manifest)) {
    auto tests = scripted_tests(context, *manifest);
    if (!tests) {
      co_return fail(tests.error());
    }
    scripted = std::move(*tests);
    steps = scripted->skips_builds ? stages_of(chosen_compile_steps(*manifest, context.settings()),
                                               folder, environment)
                                   : take_builds_from_record(context, *scripted);
  } else {
    steps = stages_of(compile_steps(folder, *manifest, context.settings()), folder, environment);
  }
  Lease lock = co_await context.services().lock(folder);
  co_return std::make_unique<PackageBuilder>(context, folder, std::move(steps), std::move(scripted),
                                             std::move(lock));
}

}  // namespace assay::javascript
