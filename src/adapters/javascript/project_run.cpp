#include "adapters/javascript/project_run.hpp"

#include <algorithm>

#include "adapters/javascript/compile.hpp"
#include "adapters/javascript/compile_steps.hpp"
#include "adapters/javascript/configurations.hpp"
#include "adapters/javascript/conversation.hpp"
#include "adapters/javascript/finder.hpp"
#include "adapters/javascript/node_process.hpp"
#include "adapters/javascript/traces.hpp"
#include "base/loop.hpp"
#include "base/paths.hpp"
#include "hosts/node/package.hpp"
#include "hosts/vscode/extension_host.hpp"

namespace assay::javascript {
namespace {

/// An editor's start keeps this many processors busy.
constexpr int k_slots_of_a_host = 2;

class BridgeRunner final : public Runner {
 public:
  BridgeRunner(std::shared_ptr<const SessionRecipe> recipe, JsonObject order, const Node& group,
               const std::string& root, Job& job)
      : m_recipe(std::move(recipe)),
        m_order(std::move(order)),
        m_group(group),
        m_root(root),
        m_job(job) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe() const override { return m_recipe; }

  Task<Ending> run(const Batch& batch, Attempt& attempt) override {
    const Result<Session*> opened = co_await attempt.open();
    if (!opened) {
      co_return Ending{fail(opened.error())};
    }
    Session& session = **opened;
    session.send(Session::k_main_peer, JsonObject(m_order).flag("bail", batch.stop_at_failure));
    Conversation conversation(session, attempt, m_group, m_root);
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
    co_await offload([&] { recorded = read_traces(file, nodes, m_job.project(), m_root); });
    if (!recorded) {
      m_job.warn(fmt::format("some coverage of {} is lost, so run fewer tests at a time: {}",
                             m_job.project().label, recorded.error().message));
      co_return;
    }
    if (!recorded->unmapped.empty() && !std::exchange(m_has_warned, true)) {
      m_job.warn(
          fmt::format("{} adds no coverage, as it has no source map: turn those on in the compiler "
                      "or the bundler",
                      recorded->unmapped.front()));
    }
    for (Trace& trace : recorded->traces) {
      m_job.record(std::move(trace));
    }
  }

  std::shared_ptr<const SessionRecipe> m_recipe;
  JsonObject m_order;
  const Node& m_group;
  const std::string& m_root;
  Job& m_job;
  bool m_has_warned = false;
};

Listing listing_of(const Configuration& configuration) {
  Listing listing{{.key = configuration.name, .kind = Kind::group}};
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
  ProjectRun(Host& host, Job& job, InputRecord inputs)
      : m_host(host), m_job(job), m_inputs(std::move(inputs)) {}

  /// A lone configuration needs no node of its own.
  Task<> run(const std::vector<Configuration>& configurations) {
    std::vector<Listing> listings;
    std::ranges::transform(configurations, std::back_inserter(listings), listing_of);
    const bool is_alone = listings.size() == 1;
    if (const auto top = is_alone ? listings.front().children : listings) {
      m_job.discovered(*top);
    }
    TaskGroup plans;
    for (std::size_t index = 0; index < configurations.size(); ++index) {
      const Node& group =
          is_alone ? m_job.root() : *m_job.child(m_job.root(), listings[index].report);
      if (configurations[index].is_chosen && is_reached(configurations[index], group)) {
        plans.start(run_configuration(configurations[index], group));
      }
    }
    co_await plans.join();
    m_job.leave_out_the_rest();
  }

 private:
  /// So that no host starts for a selection that lies elsewhere.
  [[nodiscard]] bool is_reached(const Configuration& configuration, const Node& group) const {
    if (configuration.uses_host && configuration.problem.empty() && !m_job.may_match_names()) {
      return false;
    }
    const auto is_selected = [&](const Node* node) { return m_job.may_select(*node); };
    if (std::ranges::any_of(group.children, is_selected)) {
      return true;
    }
    return configuration.files.empty() &&
           (m_job.may_select(group) ||
            std::ranges::any_of(m_job.root().children, [&](const Node* child) {
              return !child->confirmed && is_selected(child);
            }));
  }

  [[nodiscard]] JsonObject order_for(const Configuration& configuration) const {
    const RunOptions& options = m_host.run_options();
    JsonObject order;
    order.text("type", "run")
        .raw("suite", configuration.suite.dump())
        .flag("forbidOnly", options.forbid_focus)
        .raw("isCi", options.is_ci ? fmt::format("{}", *options.is_ci) : "null")
        .flag("updatesSnapshots", options.updates_snapshots)
        .number("workers", m_host.parallelism());
    if (options.debugging) {
      order.raw("debug", vscode::inspector_order(*options.debugging));
    }
    if (m_job.records_coverage()) {
      const std::string output = m_host.scratch_path("coverage");
      static_cast<void>(make_folders(output));  // The runtime reports its absence.
      order.object("coverage",
                   JsonObject()
                       .text("folder", m_host.files().absolute(m_job.project().name.folder))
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
    const auto& debugging = m_host.run_options().debugging;
    if (!configuration.problem.empty()) {
      co_return fail("{}", configuration.problem);
    }
    if (!configuration.host.exists()) {
      co_return (debugging ? vscode::check_port(*debugging) : Result<>()).map([&] {
        Environment environment = m_host.environment();
        if (debugging && debugging->client_attaches) {
          // Node would otherwise print how to attach.
          environment["NODE_OPTIONS"] += " --inspect-publish-uid=http";
        }
        return node_process(configuration, m_host.files().absolute(m_job.project().name.folder),
                            environment);
      });
    }
    auto options = vscode::read_host_options(configuration.host, m_host.environment());
    if (!options) {
      co_return fail(options.error());
    }
    options->debugging = debugging;
    options->records_coverage = m_job.records_coverage();
    std::vector<Input> files;
    co_await offload([&] { files = vscode::inputs_of(*options); });
    // The tests' own helpers are loaded into the host too.
    std::ranges::transform(m_inputs.inputs, std::back_inserter(files), &HashedInput::input);
    const InputRecord inputs =
        co_await m_host.fingerprint(std::move(files), WallClock::now(), m_inputs);
    co_return vscode::extension_host(group.id, std::move(*options), inputs, m_host.environment());
  }

  Task<> run_configuration(const Configuration& configuration, const Node& group) {
    const auto recipe = co_await recipe_for(configuration, group);
    if (!recipe) {
      m_job.refuse(group, recipe.error().message);
      co_return;
    }
    BridgeRunner runner(*recipe, order_for(configuration), group, m_host.root(), m_job);
    // A project's configurations share its fixtures. Vitest has workers of its own.
    const bool is_vitest = configuration.suite["kind"].text() == "vitest";
    const Plan plan{.group = &group,
                    .unlisted = {&group},
                    .locks = {"project"},
                    .slots = configuration.uses_host ? k_slots_of_a_host : 1,
                    .exclusive = is_vitest && !configuration.uses_host};
    co_await m_job.run(runner, plan);
  }

  Host& m_host;
  Job& m_job;
  InputRecord m_inputs;
};

}  // namespace

Task<> run_project(Host& host, Job& job) {
  const std::string folder = host.files().absolute(job.project().name.folder);
  const auto manifest = node::read_manifest(folder);
  if (const Result<> usable = manifest.and_then(std::bind_front(check_installed, folder));
      !usable) {
    job.refuse(job.root(), usable.error().message);
    co_return;
  }
  const std::vector<Strings> steps = compile_steps(folder, *manifest, job.settings());
  const std::optional<InputRecord> inputs = co_await compile(host, job, steps);
  if (!inputs) {
    co_return;
  }
  const auto configurations = co_await evaluate_configurations(host, job, inputs->digest());
  if (!configurations) {
    job.refuse(job.root(), configurations.error().message);
    co_return;
  }
  ProjectRun project(host, job, *inputs);
  co_await project.run(*configurations);
}

}  // namespace assay::javascript
