#include "ecosystems/javascript/build/builder.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "ecosystems/javascript/build/programs.hpp"
#include "ecosystems/javascript/build/work.hpp"
#include "ecosystems/javascript/project/build_failure.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/package_inputs.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

class PackageBuilder final : public Builder {
 public:
  PackageBuilder(ProjectContext& context, std::string folder, Work work, Lease lock)
      : m_context(context),
        m_services(context.services()),
        m_folder(std::move(folder)),
        m_work(std::move(work)),
        m_lock(std::move(lock)) {}

  Task<Result<BuildKey>> key(ProjectContext& /*context*/, const BuildRecord& /*last*/) override {
    std::vector<Input> inputs = co_await find_inputs();
    co_await offload([this] { m_recipe = recipe(); });
    // A step that is no build may reset a database, which no file shows.
    const bool can_skip =
        !m_work.builds_first && std::ranges::all_of(m_work.steps, [](const Stage& step) {
          return step.role == Role::build;
        });
    co_return BuildKey{can_skip ? m_recipe : k_no_hash, std::move(inputs)};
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
        continue;
      }
      Built built = co_await configure(inputs);
      built.reads_anything = is_compiled();
      if (m_work.builds_first) {
        built.record.recipe = k_no_hash;
        built.record_late_build = std::bind_front(&PackageBuilder::record_late_build, this, inputs);
      }
      order.deliver(std::move(built));
    }
    m_lock.reset();
  }

 private:
  [[nodiscard]] bool is_compiled() const { return !m_work.steps.empty() || m_work.builds_late; }

  Task<std::vector<Input>> find_inputs() {
    PackageInputs found;
    co_await offload([&] { found = inputs_of_package(m_folder, is_compiled()); });
    m_files_state = found.state;
    co_return std::move(found.inputs);
  }

  [[nodiscard]] Hash recipe() const {
    Hasher recipe;
    recipe.add(m_folder);
    if (!is_compiled()) {
      return recipe.value();
    }
    recipe.add(state_beyond_the_record(m_folder));
    for (const auto& [name, value] : m_services.environment()) {
      if (!is_incidental_variable(name)) {
        recipe.add(name).add(value);
      }
    }
    // The test script's own steps follow from its manifests, which are inputs.
    if (m_work.scripted && !m_work.scripted->skips_builds) {
      return recipe.add(join(m_work.scripted->labels, "\n")).value();
    }
    for (const Stage& step : m_work.steps) {
      recipe.add(join(step.command.arguments, "\n"));
    }
    return recipe.value();
  }

  Task<InputRecord> inputs_after_build(InputRecord before) {
    std::vector<Input> files = co_await find_inputs();
    co_return co_await m_services.fingerprint(std::move(files), WallClock::now(), before);
  }

  Task<BuildRecord> record_late_build(InputRecord before) {
    InputRecord inputs = co_await inputs_after_build(std::move(before));
    co_return BuildRecord{std::move(inputs), m_recipe};
  }

  Task<std::optional<TestResult>> run_step(const Stage& step) {
    Command command = step.command;
    command.environment["npm_config_update_notifier"] = "false";
    command.looks_for_leftovers = step.role != Role::build;
    Excerpt output;
    const OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
    const Result<Exit> exit = co_await m_services.run_tool(command, sinks);
    if (exit && exit->ok()) {
      m_starts_service = m_starts_service || (command.looks_for_leftovers && exit->left_processes);
      co_return std::nullopt;
    }
    const std::string how =
        exit ? fmt::format("`{}` {}", step.text, exit->describe()) : exit.error().message;
    co_return build_failure(how, output.text(), command.folder, m_services.root());
  }

  /// Unless they fail, `inputs` becomes the state of the package's files after the steps.
  Task<std::optional<TestResult>> compile(InputRecord& inputs) {
    if (m_work.steps.empty()) {
      co_return std::nullopt;
    }
    const Lease slot = co_await m_services.build_slot();
    const Lease shown = m_context.show("compiling");
    for (const Stage& step : m_work.steps) {
      std::optional<TestResult> failure = co_await run_step(step);
      if (failure) {
        co_return failure;
      }
      // Later steps and the tests need that service, so the script itself must run them.
      if (m_starts_service && m_work.scripted) {
        m_work.scripted->replay.reset();
        m_work.builds_first = m_work.builds_late = true;
        break;
      }
    }
    inputs = co_await inputs_after_build(inputs);
    co_return std::nullopt;
  }

  Task<Built> configure(const InputRecord& inputs) {
    m_lock.reset();
    Built built{.record = {inputs, m_recipe}, .builds_late = m_work.builds_late};
    if (m_work.scripted) {
      built.programs.push_back(m_work.scripted);
      co_return built;
    }
    const auto configurations =
        co_await evaluate_configurations(m_services, m_context, m_files_state);
    Result<Programs> programs = configurations.and_then(
        [&](const Configurations& found) { return programs_of(found, inputs, m_context); });
    if (programs) {
      built.programs = std::move(*programs);
    } else {
      built.problem = Refusal{programs.error().message};
    }
    co_return built;
  }

  ProjectContext& m_context;
  RunServices& m_services;
  std::string m_folder;
  Work m_work;
  Lease m_lock;
  Hash m_recipe = k_no_hash;
  Hash m_files_state = k_no_hash;
  bool m_starts_service = false;
};

}  // namespace

Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context) {
  const std::string folder = context.services().files().absolute(context.project().name.folder);
  const auto manifest = node::read_manifest(folder);
  if (const Result<> usable = manifest.and_then(std::bind_front(check_installed, folder));
      !usable) {
    co_return fail(usable.error());
  }
  Result<Work> work = plan_work(context, *manifest);
  if (!work) {
    co_return fail(work.error());
  }
  Lease lock = co_await context.services().lock(folder);
  co_return std::make_unique<PackageBuilder>(context, folder, std::move(*work), std::move(lock));
}

}  // namespace assay::javascript
