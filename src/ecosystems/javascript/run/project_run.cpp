#include "ecosystems/javascript/run/project_run.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/javascript/build/compile.hpp"
#include "ecosystems/javascript/coverage/traces.hpp"
#include "ecosystems/javascript/project/compile_steps.hpp"
#include "ecosystems/javascript/project/configurations.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/run/bridge_client.hpp"
#include "ecosystems/javascript/run/node_process.hpp"
#include "node/package.hpp"
#include "vscode/extension_host.hpp"

namespace assay::javascript {
namespace {

/// An editor's start keeps this many processors busy.
constexpr int k_slots_of_a_host = 2;

class BridgeRunner final : public Runner {
 public:
  BridgeRunner(std::shared_ptr<const SessionRecipe> recipe, JsonObject order, const Node& group,
               const std::string& root, ProjectContext& context)
      : m_recipe(std::move(recipe)),
        m_order(std::move(order)),
        m_group(group),
        m_root(root),
        m_context(context) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe() const override { return m_recipe; }

  Task<Ending> run(const Batch& batch, Attempt& attempt) override {
    const Result<Session*> opened = co_await attempt.open();
    if (!opened) {
      co_return Ending{fail(opened.error())};
    }
    Session& session = **opened;
    session.send(Session::k_main_peer, JsonObject(m_order).flag("bail", batch.stop_at_failure));
    BridgeClient conversation(session, attempt, m_group, m_root);
    Ending ending = co_await conversation.follow();
    if (!ending.orderly && session.host) {
      attempt.output(nullptr, fmt::format("The host's last lines:\n{}\n{}\n", session.log_tail(),
                                          vscode::facts_for_report(session)));
    }
    const std::string how = co_await attempt.close(ending.orderly && !ending.cut_short);
    ending.how = how.empty() ? ending.how : how;
    for (const std::string& file : conversation.coverage_files()) {
      co_await record(file, conversation.nodes());
    }
    co_return ending;
  }

 private:
  Task<> record(const std::string& file, const Nodes& nodes) {
    Result<RecordedTraces> recorded;
    co_await offload([&] { recorded = read_traces(file, nodes, m_context.project(), m_root); });
    if (!recorded) {
      m_context.warn(fmt::format("some coverage of {} is lost, so run fewer tests at a time: {}",
                                 m_context.project().label, recorded.error().message));
      co_return;
    }
    if (!recorded->unmapped.empty() && !std::exchange(m_has_warned, true)) {
      m_context.warn(
          fmt::format("{} adds no coverage, as it has no source map: turn those on in the compiler "
                      "or the bundler",
                      recorded->unmapped.front()));
    }
    for (ProcessTrace& trace : recorded->traces) {
      m_context.record(std::move(trace));
    }
  }

  std::shared_ptr<const SessionRecipe> m_recipe;
  JsonObject m_order;
  const Node& m_group;
  const std::string& m_root;
  ProjectContext& m_context;
  bool m_has_warned = false;
};

ListedNode listing_of(const Configuration& configuration) {
  ListedNode listing{{.key = configuration.name, .kind = Kind::group}};
  for (const std::string& file : configuration.files) {
    if (!listing.children) {
      listing.children.emplace();
    }
    listing.children->push_back({{.key = file, .kind = Kind::group, .location = {file}}});
  }
  return listing;
}

class ProjectRun {
 public:
  ProjectRun(RunServices& services, ProjectContext& context, InputRecord inputs)
      : m_services(services), m_context(context), m_inputs(std::move(inputs)) {}

  /// A lone configuration needs no node of its own.
  Task<> run(const std::vector<Configuration>& configurations) {
    std::vector<ListedNode> listings;
    std::ranges::transform(configurations, std::back_inserter(listings), listing_of);
    const bool is_alone = listings.size() == 1;
    if (const auto top = is_alone ? listings.front().children : listings) {
      m_context.discovered(*top);
    }
    TaskGroup plans;
    for (std::size_t index = 0; index < configurations.size(); ++index) {
      const Node& group =
          is_alone ? m_context.root() : *m_context.child(m_context.root(), listings[index].report);
      if (configurations[index].is_chosen && is_reached(configurations[index], group)) {
        plans.start(run_configuration(configurations[index], group));
      }
    }
    co_await plans.join();
    m_context.leave_out_the_rest();
  }

 private:
  /// So that no host starts for a selection that lies elsewhere.
  [[nodiscard]] bool is_reached(const Configuration& configuration, const Node& group) const {
    if (configuration.uses_host && configuration.problem.empty() && !m_context.may_match_names()) {
      return false;
    }
    const auto is_selected = [&](const Node* node) { return m_context.may_select(*node); };
    if (std::ranges::any_of(group.children, is_selected)) {
      return true;
    }
    return configuration.files.empty() &&
           (m_context.may_select(group) ||
            std::ranges::any_of(m_context.root().children, [&](const Node* child) {
              return !child->confirmed && is_selected(child);
            }));
  }

  [[nodiscard]] JsonObject order_for(const Configuration& configuration) const {
    const RunOptions& options = m_services.run_options();
    JsonObject order;
    order.text("type", "run")
        .raw("suite", configuration.suite.dump())
        .flag("forbidOnly", options.forbid_focus)
        .raw("isCi", options.is_ci ? fmt::format("{}", *options.is_ci) : "null")
        .flag("updatesSnapshots", options.updates_snapshots)
        .number("workers", m_services.parallelism());
    if (options.debugging) {
      order.raw("debug", vscode::inspector_order(*options.debugging));
    }
    if (m_context.records_coverage()) {
      const std::string output = m_services.scratch_path("coverage");
      static_cast<void>(make_folders(output));  // The runtime reports its absence.
      order.object("coverage",
                   JsonObject()
                       .text("folder", m_services.files().absolute(m_context.project().name.folder))
                       .text("output", output));
    }
    if (options.timeout || options.debugging) {
      order.milliseconds("timeoutMs",
                         options.debugging ? Duration() : options.timeout.value_or(Duration()));
    }
    return order;
  }

  Task<Result<std::shared_ptr<const SessionRecipe>>> recipe_for(const Configuration& configuration,
                                                                const Node& group) {
    const auto& debugging = m_services.run_options().debugging;
    if (!configuration.problem.empty()) {
      co_return fail("{}", configuration.problem);
    }
    if (!configuration.host.exists()) {
      co_return (debugging ? vscode::check_port(*debugging) : Result<>()).map([&] {
        Environment environment = m_services.environment();
        if (debugging && debugging->client_attaches) {
          // Node would otherwise print how to attach.
          environment["NODE_OPTIONS"] += " --inspect-publish-uid=http";
        }
        return node_process(configuration,
                            m_services.files().absolute(m_context.project().name.folder),
                            environment);
      });
    }
    auto options = vscode::read_host_options(configuration.host, m_services.environment());
    if (!options) {
      co_return fail(options.error());
    }
    options->debugging = debugging;
    options->records_coverage = m_context.records_coverage();
    std::vector<Input> files;
    co_await offload([&] { files = vscode::inputs_of(*options); });
    // The tests' own helpers are loaded into the host too.
    std::ranges::transform(m_inputs.inputs, std::back_inserter(files), &HashedInput::input);
    const InputRecord inputs =
        co_await m_services.fingerprint(std::move(files), WallClock::now(), m_inputs);
    co_return vscode::extension_host(group.id, std::move(*options), inputs,
                                     m_services.environment());
  }

  Task<> run_configuration(const Configuration& configuration, const Node& group) {
    const auto recipe = co_await recipe_for(configuration, group);
    if (!recipe) {
      m_context.refuse(group, recipe.error().message);
      co_return;
    }
    BridgeRunner runner(*recipe, order_for(configuration), group, m_services.root(), m_context);
    // A project's configurations share its fixtures. Vitest has workers of its own.
    const bool is_vitest = configuration.suite["kind"].text() == "vitest";
    const TestUnit plan{.group = &group,
                        .unlisted = {&group},
                        .locks = {"project"},
                        .slots = configuration.uses_host ? k_slots_of_a_host : 1,
                        .exclusive = is_vitest && !configuration.uses_host};
    co_await m_context.run(runner, plan);
  }

  RunServices& m_services;
  ProjectContext& m_context;
  InputRecord m_inputs;
};

}  // namespace

Task<> run_project(RunServices& services, ProjectContext& context) {
  const std::string folder = services.files().absolute(context.project().name.folder);
  const auto manifest = node::read_manifest(folder);
  if (const Result<> usable = manifest.and_then(std::bind_front(check_installed, folder));
      !usable) {
    context.refuse(context.root(), usable.error().message);
    co_return;
  }
  const std::vector<Strings> steps = compile_steps(folder, *manifest, context.settings());
  const std::optional<InputRecord> inputs = co_await compile(services, context, steps);
  if (!inputs) {
    co_return;
  }
  const auto configurations = co_await evaluate_configurations(services, context, inputs->digest());
  if (!configurations) {
    context.refuse(context.root(), configurations.error().message);
    co_return;
  }
  ProjectRun project(services, context, *inputs);
  co_await project.run(*configurations);
}

}  // namespace assay::javascript
