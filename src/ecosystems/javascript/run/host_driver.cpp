#include "ecosystems/javascript/run/host_driver.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "ecosystems/javascript/run/runtime_driver.hpp"
#include "vscode/extension_host.hpp"

namespace assay::javascript {
namespace {

Task<Conclusion> receive_all(Session& session, TestEvents& tests, EventSink& events) {
  for (;;) {
    const std::optional<Message> message = co_await session.receive();
    if (!message) {
      co_return Vanished{tests.only_place()};
    }
    const Json& event = message->event;
    if (message->kind == Message::Kind::output) {
      events.emit(event::Output{tests.only_running_test(), message->output});
    } else if (message->kind != Message::Kind::event || tests.take(session, message->peer, event)) {
      continue;
    } else if (event["type"].text() == "refused") {
      co_return Error{event["message"].text()};
    } else if (event["type"].text() == "done") {
      const bool is_cut_short = event["cutShort"].is_true();
      if (!is_cut_short) {
        tests.withdraw_undeclared();
      }
      co_return Finished{.is_cut_short = is_cut_short};
    }
  }
}

Task<Conclusion> follow_host(Session& session, JsonObject order, std::shared_ptr<TestEvents> tests,
                             EventSink& events) {
  session.send(Session::k_main_peer, order);
  Conclusion conclusion = co_await receive_all(session, *tests, events);
  if (std::holds_alternative<Vanished>(conclusion)) {
    const std::string words = fmt::format("The host's last lines:\n{}\n{}\n", session.log_tail(),
                                          vscode::facts_for_report(session));
    events.emit(event::Output{TestRef::none, words});
  }
  co_return conclusion;
}

class HostDriver final : public RuntimeDriver {
 public:
  HostDriver(const ConfiguredTests& program, ProjectContext& context)
      : RuntimeDriver(context), m_program(program), m_configuration(program.configuration) {}

  ListingStep list() override {
    Listing listing{.form = Listing::Form::on_load};
    if (!m_configuration.is_chosen) {
      listing.form = Listing::Form::left_out;
    } else if (m_configuration.problem.empty()) {
      listing.form = Listing::Form::on_slow_load;
    }
    std::vector<ListedNode> files;
    files.reserve(m_configuration.files.size());
    for (const std::string& file : m_configuration.files) {
      files.push_back({{.key = file, .kind = Kind::group, .location = {file}}});
    }
    if (!files.empty()) {
      if (m_program.node.key.empty()) {
        add_known_steps(context().root(), files);
      }
      listing.tests = std::move(files);
    }
    return listing;
  }

  bool take_tree(const Node& node, const std::function<Nodes()>& selected) override {
    m_node = &node;
    const Nodes tests = selected();
    m_is_needed = tests.empty() || !std::ranges::all_of(tests, is_step) ||
                  services().selects_by_name() ||
                  services().selects_whole(context().project().name.folder);
    return false;
  }

  Task<Plan> plan(Nodes /*tests*/, Nodes /*passed_over*/) override {
    if (!m_is_needed) {
      co_return Plan();
    }
    const auto made = co_await recipe();
    if (!made) {
      co_return Plan{.problem = Refusal{made.error().message}};
    }
    m_recipe = *made;
    // A project's configurations share its fixtures.
    co_return Plan::of(
        {.runner = shared_from_this(), .locks = {"project"}, .slots = k_slots_of_a_host});
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    const std::shared_ptr<TestEvents> tests = follow_tests(batch, events, {});
    const JsonObject order =
        options_for(batch).text("type", "run").raw("suite", m_configuration.suite.dump());
    return SessionLaunch{.recipe = m_recipe,
                         .converse =
                             [tests, order, &events](Session& session, const AwaitDebugger&) {
                               return follow_host(session, order, tests, events);
                             },
                         .collect = [this, tests] { return collect(tests); }};
  }

 private:
  Task<Result<std::shared_ptr<const SessionRecipe>>> recipe() {
    const auto& debugging = services().run_options().debugging;
    if (!m_configuration.problem.empty()) {
      co_return fail("{}", m_configuration.problem);
    }
    auto options = vscode::read_host_options(m_configuration.host, services().environment());
    if (!options) {
      co_return fail(options.error());
    }
    options->debugging = debugging;
    options->needs_main = false;
    options->records_coverage = context().records_coverage();
    std::vector<Input> files;
    co_await offload([&] { files = vscode::inputs_of(*options); });
    // The tests' own helpers are loaded into the host too.
    std::ranges::transform(m_program.inputs->inputs, std::back_inserter(files),
                           &HashedInput::input);
    const InputRecord inputs =
        co_await services().fingerprint(std::move(files), WallClock::now(), *m_program.inputs);
    co_return vscode::extension_host(m_node->id, std::move(*options), inputs,
                                     services().environment());
  }

  const ConfiguredTests& m_program;
  const Configuration& m_configuration;
  const Node* m_node = nullptr;
  bool m_is_needed = true;
  std::shared_ptr<const SessionRecipe> m_recipe;
};

}  // namespace

std::shared_ptr<Driver> make_host_driver(const ConfiguredTests& program, ProjectContext& context) {
  return std::make_shared<HostDriver>(program, context);
}

}  // namespace assay::javascript
