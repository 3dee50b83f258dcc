#include "ecosystems/dotnet/expecto/protocol.hpp"

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "ecosystems/dotnet/run/failure.hpp"

namespace assay::dotnet {
namespace {

class ExpectoProgram final : public DotNetRecipe {
 public:
  ExpectoProgram(const Assembly& assembly, std::string hook)
      : DotNetRecipe(assembly),
        m_command(program_command(assembly, std::string(parent_of(assembly.report.project)))),
        m_hook(std::move(hook)) {}

  Task<Result<>> launch(Session& session) const override {
    // A colon would cut the hook's own path in two.
    const std::string hook = join_path(session.folder(), name_of(m_hook));
    Command command = m_command;
    std::string& hooks = command.environment["DOTNET_STARTUP_HOOKS"];
    hooks += (hooks.empty() ? "" : ":") + hook;
    co_return make_symbolic_link(m_hook, hook).and_then([&] {
      return session.spawn("the test process", std::move(command), Session::Output::relayed);
    });
  }

 private:
  Command m_command;
  std::string m_hook;
};

class ExpectoProtocol final : public Protocol {
 public:
  ExpectoProtocol(const Assembly& assembly, std::string hook)
      : m_assembly(assembly), m_hook(std::move(hook)) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe(Use /*use*/) const override {
    return std::make_shared<ExpectoProgram>(m_assembly, m_hook);
  }
  [[nodiscard]] bool has_fixed_cases() const override { return false; }
  [[nodiscard]] bool reports_late() const override { return false; }

  Task<Result<std::vector<TestCase>>> discover(Session& session) override {
    co_await session.await_event("hello");
    session.send(Session::k_main_peer, order("list"));
    const std::optional<Json> done = co_await session.await_event("done");
    if (!done) {
      co_return fail(start_failure(session, m_assembly));
    }
    if ((*done)["fault"].is_text()) {
      // What it has printed may still be on its way.
      for (bool is_open = true; is_open;) {
        const std::optional<Message> message = co_await session.receive();
        is_open = message.has_value();
      }
      co_return fail("{}\n{}", (*done)["fault"].text(), trim(session.log_tail()));
    }
    std::vector<TestCase> cases;
    for (const Json& entry : (*done)["tests"].items()) {
      const std::string state = entry["state"].text();
      TestCase& test =
          cases.emplace_back(TestCase{.id = entry["id"].text(), .path = entry["path"].texts()});
      test.path.resize(std::max<std::size_t>(test.path.size(), 1));
      if (state != "Normal") {
        test.state = state == "Focused" ? TestCase::State::focused : TestCase::State::pending;
      }
    }
    co_return cases;
  }

  Task<Conclusion> run(Session& session, const Request& request, CaseResults& results) override {
    const std::optional<Json> hello = co_await session.await_event("hello");
    if (hello && request.hand_over) {
      co_await request.hand_over((*hello)["process"].integer());
    }
    Strings ids;
    for (const TestCase* test : request.cases) {
      ids.push_back(test->id);
    }
    session.send(Session::k_main_peer, order("run").texts("ids", ids));
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return Vanished{};
      }
      if (message->kind == Message::Kind::output) {
        results.output(message->output);
      } else if (message->event["type"].text() == "done") {
        co_return Finished{.fault = message->event["fault"].text()};
      } else {
        take(message->event, results);
      }
    }
  }

 private:
  /// The entry point that the testing platform generates would run the tests in its own way.
  [[nodiscard]] JsonObject order(std::string_view type) const {
    return JsonObject()
        .text("type", type)
        .flag("callsMain", !m_assembly.report.is_platform_application);
  }

  void take(const Json& event, CaseResults& results) const {
    const std::string type = event["type"].text();
    const TestCase test{.id = event["id"].text()};
    if (type == "start") {
      results.started(test);
    } else if (type == "output") {
      results.output(test.id, event["text"].text());
    } else if (type == "end") {
      TestResult result{
          .verdict = verdict_named(event["verdict"].text()).value_or(Verdict::errored),
          .duration = reported_seconds(event["seconds"].number())};
      describe_failure(result, event["message"].text(), event["stack"].text(), m_assembly.root);
      results.ended(test, "", std::move(result), "");
    }
  }

  const Assembly& m_assembly;
  std::string m_hook;
};

}  // namespace

std::unique_ptr<Protocol> make_expecto_protocol(const Assembly& assembly, std::string hook) {
  return std::make_unique<ExpectoProtocol>(assembly, std::move(hook));
}

}  // namespace assay::dotnet
