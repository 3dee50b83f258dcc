#include "ecosystems/dotnet/expecto/protocol.hpp"

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "ecosystems/dotnet/expecto/helpers.hpp"
#include "ecosystems/dotnet/run/coverlet.hpp"
#include "ecosystems/dotnet/run/failure.hpp"

namespace assay::dotnet {
namespace {

/// A program for the testing platform has that one's arguments, and its `main` is not called.
Strings arguments_of_main(const Assembly& assembly) {
  return assembly.report.is_platform_application ? Strings() : assembly.program.arguments;
}

class ExpectoProgram final : public DotNetRecipe {
 public:
  /// `measurer` is the command that starts it in turn, if any.
  ExpectoProgram(const Assembly& assembly, std::string hook, Strings measurer)
      : DotNetRecipe(assembly),
        m_command(program_command(assembly, arguments_of_main(assembly))),
        m_hook(std::move(hook)),
        m_measurer(std::move(measurer)) {}

  Task<Result<>> launch(Session& session) const override {
    // A colon would cut the hook's own path in two.
    const std::string hook = join_path(session.folder(), name_of(m_hook));
    Command command = m_command;
    std::string hooks = value_of(command.environment, "DOTNET_STARTUP_HOOKS");
    hooks += (hooks.empty() ? "" : ":") + hook;
    if (m_measurer.empty()) {
      command.environment["DOTNET_STARTUP_HOOKS"] = hooks;
    } else {
      command.arguments = m_measurer;
      command.arguments.push_back(hooks);
      append(command.arguments, m_command.arguments);
    }
    co_return make_symbolic_link(m_hook, hook).and_then([&] {
      return session.spawn("the test process", std::move(command), Session::Output::relayed);
    });
  }

 private:
  Command m_command;
  std::string m_hook;
  Strings m_measurer;
};

TestCase::State state_named(std::string_view name) {
  using enum TestCase::State;
  if (name == "Focused" || name == "Pending") {
    return name == "Focused" ? focused : pending;
  }
  return name == "Filtered" ? filtered : normal;
}

class ExpectoProtocol final : public Protocol {
 public:
  ExpectoProtocol(ProjectContext& context, const Assembly& assembly, std::string hook)
      : m_context(context), m_assembly(assembly), m_hook(std::move(hook)) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe(Use use) const override {
    return std::make_shared<ExpectoProgram>(m_assembly, m_hook, use.lists ? Strings() : m_measurer);
  }
  [[nodiscard]] bool has_fixed_cases() const override { return false; }
  [[nodiscard]] bool reports_late() const override { return false; }

  Task<Result<>> collect_coverage(Assembly& assembly, std::string folder) override {
    const Result<std::string> collector = collector_folder(assembly.report);
    if (!collector) {
      co_return fail(collector.error());
    }
    const Result<std::string> host = co_await compile_coverlet_host(m_context, assembly);
    co_return host.map([&](const std::string& path) {
      const BuildReport& report = assembly.report;
      assembly.run_settings.collect_coverage(*collector, folder);
      m_measurer = {assembly.dotnet,
                    "exec",
                    "--runtimeconfig",
                    join_path(report.sdk, "vstest.console.runtimeconfig.json"),
                    path,
                    report.sdk,
                    *collector,
                    assembly.run_settings.xml,
                    report.assembly,
                    folder};
    });
  }

  Task<Result<std::vector<TestCase>>> discover(Session& session, bool /*is_filtered*/) override {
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
    if ((*done)["remark"].is_text()) {
      m_context.warn(fmt::format("{}: {}", m_context.project().manifest, (*done)["remark"].text()));
    }
    std::vector<TestCase> cases;
    for (const Json& entry : (*done)["tests"].items()) {
      TestCase& test = cases.emplace_back(TestCase{.id = entry["id"].text(),
                                                   .path = entry["path"].texts(),
                                                   .state = state_named(entry["state"].text())});
      test.path.resize(std::max<std::size_t>(test.path.size(), 1));
    }
    co_return cases;
  }

  Task<Conclusion> run(Session& session, const Request& request, CaseResults& results) override {
    // What measures coverage is the first to connect, and ends once it has written its report.
    const bool is_measured = !m_measurer.empty();
    Conclusion conclusion = Vanished{};
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return conclusion;
      }
      const std::string type = message->event["type"].text();
      if (message->kind == Message::Kind::output) {
        results.output(message->output);
      } else if (type == "hello") {
        if (request.hand_over) {
          co_await request.hand_over(message->event["process"].integer());
        }
        session.send(message->peer, order("run").texts("ids", ids_in(request)));
      } else if (type == "done") {
        conclusion = Finished{.fault = message->event["fault"].text()};
        if (!is_measured) {
          co_return conclusion;
        }
      } else {
        take(message->event, results);
      }
    }
  }

 private:
  static Strings ids_in(const Request& request) {
    Strings ids;
    for (const TestCase* test : request.cases) {
      ids.push_back(test->id);
    }
    return ids;
  }

  /// The entry point that the testing platform generates would run the tests in its own way.
  [[nodiscard]] JsonObject order(std::string_view type) const {
    return JsonObject()
        .text("type", type)
        .flag("callsMain", !m_assembly.report.is_platform_application)
        .flag("hasAdapter",
              has_file(m_assembly, "testhost.dll") &&
                  has_file(m_assembly, "expecto.visualstudio.dotnetcore.testadapter.dll"));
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

  ProjectContext& m_context;
  const Assembly& m_assembly;
  std::string m_hook;
  Strings m_measurer;
};

}  // namespace

Task<Result<std::unique_ptr<Protocol>>> make_expecto_protocol(ProjectContext& context,
                                                              const Assembly& assembly) {
  const Result<std::string> hook = co_await compile_expecto_hook(context, assembly);
  if (!hook) {
    co_return fail(hook.error());
  }
  co_return std::make_unique<ExpectoProtocol>(context, assembly, *hook);
}

}  // namespace assay::dotnet
