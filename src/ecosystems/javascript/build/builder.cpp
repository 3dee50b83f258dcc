#include "ecosystems/javascript/build/builder.hpp"

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/javascript/project/compile_steps.hpp"
#include "ecosystems/javascript/project/configurations.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/package_inputs.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

Task<std::optional<TestResult>> run_steps(RunServices& services, const std::string& folder,
                                          const std::vector<Strings>& steps) {
  for (const Strings& step : steps) {
    Command command{step, folder, services.environment()};
    command.environment["npm_config_update_notifier"] = "false";
    Excerpt output;
    const OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
    const Result<Exit> exit = co_await services.run_tool(command, sinks);
    if (!exit || !exit->ok()) {
      const std::string text = printable_block(output.text());
      const std::string how =
          exit ? fmt::format("`{}` {}", replace_all(join(step, " "), " --silent", ""),
                             exit->describe())
               : exit.error().message;
      TestResult failure = TestResult::errored(
          Reason::build, excerpt_of(fmt::format("{}\n{}", how, trim(text)), k_max_message));
      failure.location = first_error_in(text, folder);
      failure.location.file = shorten_path(failure.location.file, services.root());
      co_return failure;
    }
  }
  co_return std::nullopt;
}

class PackageBuilder final : public Builder {
 public:
  PackageBuilder(ProjectContext& context, std::string folder, std::vector<Strings> steps,
                 Lease lock)
      : m_context(context),
        m_services(context.services()),
        m_folder(std::move(folder)),
        m_steps(std::move(steps)),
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
    for (const Strings& step : m_steps) {
      recipe.add(join(step, "\n"));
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
    std::optional<TestResult> failure = co_await run_steps(m_services, m_folder, m_steps);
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
    const auto configurations =
        co_await evaluate_configurations(m_services, m_context, m_files_state);
    if (!configurations) {
      built.problem = Refusal{configurations.error().message};
      co_return built;
    }
    const auto shared_inputs = std::make_shared<const InputRecord>(inputs);
    for (const Configuration& configuration : *configurations) {
      auto program = std::make_shared<ConfiguredTests>();
      // A lone configuration needs no node of its own.
      if (configurations->size() > 1) {
        program->node.key = configuration.name;
      }
      program->configuration = configuration;
      program->inputs = shared_inputs;
      built.programs.push_back(std::move(program));
    }
    co_return built;
  }

  ProjectContext& m_context;
  RunServices& m_services;
  std::string m_folder;
  std::vector<Strings> m_steps;
  Lease m_lock;
  Hash m_recipe = k_no_hash;
  Hash m_files_state = k_no_hash;
};

}  // namespace

Location first_error_in(std::string_view output, const std::string& folder) {
  // tsc writes `file(line,column)` or `file:line:column`, as bundlers do.
  static const Regex place(R"(^\s*(.+?\.[cm]?[jt]sx?)[(:](\d+)[,:]\d+)");
  for (const auto line : split_lines(output)) {
    if (const auto match = place.find(line)) {
      if (std::string file = normal_path(join_path(folder, match->at(1))); is_file(file)) {
        return {std::move(file), parse_int(match->at(2)).value_or(0)};
      }
    }
  }
  return {};
}

Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context) {
  const std::string folder = context.services().files().absolute(context.project().name.folder);
  const auto manifest = node::read_manifest(folder);
  if (const Result<> usable = manifest.and_then(std::bind_front(check_installed, folder));
      !usable) {
    co_return fail(usable.error());
  }
  Lease lock = co_await context.services().lock(folder);
  co_return std::make_unique<PackageBuilder>(
      context, folder, compile_steps(folder, *manifest, context.settings()), std::move(lock));
}

}  // namespace assay::javascript
