#include "ecosystems/javascript/run/bridge_driver.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/javascript/coverage/traces.hpp"
#include "ecosystems/javascript/run/bridge_client.hpp"
#include "ecosystems/javascript/run/node_process.hpp"
#include "vscode/extension_host.hpp"

namespace assay::javascript {
namespace {

/// An editor's start keeps this many processors busy.
constexpr int k_slots_of_a_host = 2;

class BridgeDriver final : public SimpleDriver {
 public:
  BridgeDriver(const ConfiguredTests& program, ProjectContext& context)
      : m_program(program),
        m_configuration(program.configuration),
        m_context(context),
        m_services(context.services()) {}

  ListingStep list() override {
    Listing listing{.form = Listing::Form::on_load};
    if (!m_configuration.is_chosen) {
      listing.form = Listing::Form::left_out;
    } else if (m_configuration.uses_host && m_configuration.problem.empty()) {
      listing.form = Listing::Form::on_slow_load;
    }
    std::vector<ListedNode> files;
    files.reserve(m_configuration.files.size());
    for (const std::string& file : m_configuration.files) {
      files.push_back({{.key = file, .kind = Kind::group, .location = {file}}});
    }
    if (!files.empty()) {
      listing.tests = std::move(files);
    }
    return listing;
  }

  bool take_tree(const Node& node, const std::function<Nodes()>& /*selected*/) override {
    m_node = &node;
    return false;
  }

  Task<Plan> plan(Nodes /*tests*/, Nodes /*passed_over*/) override {
    const auto made = co_await recipe();
    if (!made) {
      co_return Plan{.problem = Refusal{made.error().message}};
    }
    m_recipe = *made;
    m_order = order();
    // A project's configurations share its fixtures. Vitest has workers of its own.
    const bool is_vitest = m_configuration.suite["kind"].text() == "vitest";
    co_return Plan::of({.runner = shared_from_this(),
                        .locks = {"project"},
                        .slots = m_configuration.uses_host ? k_slots_of_a_host : 1,
                        .exclusive = is_vitest && !m_configuration.uses_host});
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    const auto client = std::make_shared<BridgeClient>(events, m_services.root());
    const JsonObject order = JsonObject(m_order).flag("bail", batch.stop_at_failure);
    return SessionLaunch{.recipe = m_recipe,
                         .converse =
                             [client, order](Session& session, const AwaitDebugger&) {
                               return client->follow(session, order);
                             },
                         .collect = std::bind_front(&BridgeDriver::collect, this, client)};
  }

 private:
  Task<> collect(std::shared_ptr<const BridgeClient> client) {
    for (const std::string& file : client->coverage_files()) {
      co_await record(file, client->nodes());
    }
  }

  Task<> record(const std::string& file, const Nodes& nodes) {
    Result<RecordedTraces> recorded;
    co_await offload(
        [&] { recorded = read_traces(file, nodes, m_context.project(), m_services.root()); });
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

  [[nodiscard]] JsonObject order() const {
    const RunOptions& options = m_services.run_options();
    JsonObject order;
    order.text("type", "run")
        .raw("suite", m_configuration.suite.dump())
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

  Task<Result<std::shared_ptr<const SessionRecipe>>> recipe() {
    const auto& debugging = m_services.run_options().debugging;
    if (!m_configuration.problem.empty()) {
      co_return fail("{}", m_configuration.problem);
    }
    if (!m_configuration.host.exists()) {
      co_return (debugging ? vscode::check_port(*debugging) : Result<>()).map([&] {
        Environment environment = m_services.environment();
        if (debugging && debugging->client_attaches) {
          // Node would otherwise print how to attach.
          environment["NODE_OPTIONS"] += " --inspect-publish-uid=http";
        }
        return node_process(m_configuration,
                            m_services.files().absolute(m_context.project().name.folder),
                            environment);
      });
    }
    auto options = vscode::read_host_options(m_configuration.host, m_services.environment());
    if (!options) {
      co_return fail(options.error());
    }
    options->debugging = debugging;
    options->records_coverage = m_context.records_coverage();
    std::vector<Input> files;
    co_await offload([&] { files = vscode::inputs_of(*options); });
    // The tests' own helpers are loaded into the host too.
    std::ranges::transform(m_program.inputs->inputs, std::back_inserter(files),
                           &HashedInput::input);
    const InputRecord inputs =
        co_await m_services.fingerprint(std::move(files), WallClock::now(), *m_program.inputs);
    co_return vscode::extension_host(m_node->id, std::move(*options), inputs,
                                     m_services.environment());
  }

  const ConfiguredTests& m_program;
  const Configuration& m_configuration;
  ProjectContext& m_context;
  RunServices& m_services;
  const Node* m_node = nullptr;
  std::shared_ptr<const SessionRecipe> m_recipe;
  JsonObject m_order;
  bool m_has_warned = false;
};

}  // namespace

std::shared_ptr<Driver> make_bridge_driver(const ConfiguredTests& program,
                                           ProjectContext& context) {
  return std::make_shared<BridgeDriver>(program, context);
}

}  // namespace assay::javascript
