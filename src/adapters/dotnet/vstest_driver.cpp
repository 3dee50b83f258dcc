#include "adapters/dotnet/vstest_driver.hpp"

#include "adapters/dotnet/vstest_messages.hpp"
#include "base/paths.hpp"
#include "base/regex.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_protocol_version = 7;
constexpr int k_error_level = 2;
constexpr Duration k_console_start_limit = std::chrono::minutes(2);

void send_to_console(Session& session, std::string_view type, std::string_view payload) {
  session.send(Session::k_main_peer, JsonObject()
                                         .number("Version", k_protocol_version)
                                         .text("MessageType", type)
                                         .raw("Payload", payload));
}

Task<bool> await_console(Session& session, std::string_view type) {
  for (;;) {
    const std::optional<Message> message = co_await session.receive();
    if (!message || message->event["MessageType"].text() == type) {
      co_return message.has_value();
    }
  }
}

class Console final : public HostRecipe {
 public:
  explicit Console(const Assembly& assembly)
      : m_command{{assembly.dotnet, "exec", join_path(assembly.report.sdk, "vstest.console.dll")},
                  assembly.root,
                  assembly.environment} {
    environment = assembly.environment;
    Hasher setup;
    for (const auto& [name, value] : environment) {
      setup.add(name).add(value);
    }
    keys = {.name = m_command.arguments.back(), .setup = setup.value(), .lasts = true};
  }

  Task<Result<>> launch(Session& session) const override {
    const Result<> started = session.listen(Framing::counted, "").and_then([&](int port) {
      Command command = m_command;
      command.arguments.push_back(fmt::format("--port:{}", port));
      return session.spawn("vstest.console", std::move(command));
    });
    if (!started) {
      co_return started;
    }
    session.limit(k_console_start_limit, "vstest.console did not answer");
    co_await await_console(session, "TestSession.Connected");
    session.send(
        Session::k_main_peer,
        JsonObject().text("MessageType", "ProtocolVersion").number("Payload", k_protocol_version));
    const bool has_agreed = co_await await_console(session, "ProtocolVersion");
    session.limit({}, "");
    co_return has_agreed ? Result<>()
                         : fail("{} as it started, so check the SDK with `dotnet --info`:\n{}",
                                session.ending(), session.log_tail());
  }

 private:
  Command m_command;
};

/// What the console logs during one request.
class ConsoleLog {
 public:
  /// Gives the text that is worth showing.
  std::string take(const Json& payload) {
    // xUnit repeats its results here, and marks its failures as errors.
    static const Regex xunit_line(R"(^\[xUnit\.net [\d:.]+\] )");
    static const Regex xunit_fault(R"(Catastrophic|Cleanup Failure|\[FATAL ERROR\]|Skipping: )");
    const std::string text = payload["Message"].text();
    if (xunit_line.found_in(text) && !xunit_fault.found_in(text)) {
      return "";
    }
    if (payload["MessageLevel"].integer() == k_error_level) {
      m_errors.append(std::string(trim(text)) + "\n");
    }
    return text.ends_with('\n') ? text : text + "\n";
  }

  [[nodiscard]] std::string errors() const { return std::string(trim(m_errors.text())); }

 private:
  Excerpt m_errors{k_max_message};
};

class VsTestDriver final : public Driver {
 public:
  explicit VsTestDriver(const Assembly& assembly) : m_assembly(assembly) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe(bool /*is_specific*/) const override {
    return std::make_shared<Console>(m_assembly);
  }

  Task<Result<std::vector<TestCase>>> discover(Session& session) override {
    // One message for each case would only slow the search down.
    const std::string settings = replace_all(
        m_assembly.run_settings.xml, "<BatchSize>1</BatchSize>", "<BatchSize>1000</BatchSize>");
    send_to_console(session, "TestDiscovery.Start",
                    JsonObject()
                        .texts("Sources", {m_assembly.report.assembly})
                        .text("RunSettings", settings)
                        .json());
    std::vector<TestCase> cases;
    ConsoleLog log;
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return fail("{}\n{}", session.ending(), session.log_tail());
      }
      const std::string type = message->event["MessageType"].text();
      const Json payload = message->event["Payload"];
      if (type == "TestSession.Message") {
        log.take(payload);
      } else if (type == "TestDiscovery.TestFound") {
        take_cases(payload, cases);
      } else if (type == "TestDiscovery.Completed") {
        take_cases(payload["LastDiscoveredTests"], cases);
        if (payload["IsAborted"].is_true() || (cases.empty() && !log.errors().empty())) {
          co_return fail("the test host could not list the tests:\n{}", log.errors());
        }
        co_return cases;
      }
    }
  }

  Task<Ending> run(Session& session, const Request& request, CaseResults& results) override {
    send_run(session, request);
    ConsoleLog log;
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return Ending{.unsure = true};
      }
      const std::string type = message->event["MessageType"].text();
      const Json payload = message->event["Payload"];
      if (type == "TestExecution.StatsChange") {
        take_progress(payload, results);
      } else if (type == "TestSession.Message") {
        if (const std::string text = log.take(payload); !text.empty()) {
          results.output(text);
        }
      } else if (type == "TestExecution.EditorAttachDebugger2") {
        co_await request.hand_over(payload["ProcessID"].integer());
        send_to_console(session, "TestExecution.EditorAttachDebuggerCallback",
                        R"({"Attached":true,"ErrorMessage":null})");
      } else if (type == "TestExecution.Completed") {
        take_progress(payload["LastRunTests"], results);
        co_return ending_of(payload["TestRunCompleteArgs"], log, results);
      }
    }
  }

 private:
  void take_cases(const Json& objects, std::vector<TestCase>& cases) const {
    for (const Json& object : objects.items()) {
      cases.emplace_back(vstest_case(object, m_assembly)).wire = object.dump();
    }
  }

  void send_run(Session& session, const Request& request) const {
    JsonObject order;
    if (request.everything) {
      order.texts("Sources", {m_assembly.report.assembly}).raw("TestCases", "null");
    } else {
      JsonArray cases;
      for (const TestCase* test : request.cases) {
        cases.raw(test->wire);
      }
      order.raw("Sources", "null").raw("TestCases", cases.json());
    }
    order.text("RunSettings", m_assembly.run_settings.xml)
        .flag("KeepAlive", false)
        .flag("DebuggingEnabled", static_cast<bool>(request.hand_over));
    const char* scope = request.everything ? "All" : "Selected";
    send_to_console(session,
                    request.hand_over
                        ? fmt::format("TestExecution.GetTestRunnerProcessStartInfoForRun{}", scope)
                        : fmt::format("TestExecution.Run{}WithDefaultHost", scope),
                    order.json());
  }

  void take_progress(const Json& change, CaseResults& results) const {
    for (const Json& result : change["NewTestResults"].items()) {
      results.ended(vstest_case(result["TestCase"], m_assembly), result["DisplayName"].text(),
                    vstest_result(result, m_assembly.root), vstest_output(result));
    }
    for (const Json& active : change["ActiveTests"].items()) {
      results.started(vstest_case(active, m_assembly));
    }
  }

  static Ending ending_of(const Json& outcome, const ConsoleLog& log, const CaseResults& results) {
    if (outcome["IsAborted"].is_true() || outcome["IsCanceled"].is_true()) {
      return {.how = "the test host ended", .unsure = true};
    }
    return {.orderly = true, .fault = results.has_failures() ? "" : log.errors(), .unsure = true};
  }

  const Assembly& m_assembly;
};

}  // namespace

std::unique_ptr<Driver> make_vstest_driver(const Assembly& assembly) {
  return std::make_unique<VsTestDriver>(assembly);
}

}  // namespace assay::dotnet
