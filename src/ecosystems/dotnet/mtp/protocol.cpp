#include "ecosystems/dotnet/mtp/protocol.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "ecosystems/dotnet/run/coverlet.hpp"
#include "ecosystems/dotnet/run/failure.hpp"
#include "ecosystems/dotnet/run/nunit.hpp"

namespace assay::dotnet {
namespace {

enum class Call : std::uint8_t { initialize = 1, work };

JsonObject exit_notice() {
  return JsonObject().text("jsonrpc", "2.0").text("method", "exit").raw("params", "{}");
}

/// The process that runs the tests. Under a coverage tool and the like it is the second to connect:
/// the first starts it, and writes the report once it has gone.
struct Server {
  int peer = Session::k_main_peer;
  /// 0 if it has ended.
  int process = 0;
};

void call_server(Session& session, int peer, Call id, std::string_view method,
                 const JsonObject& parameters) {
  session.send(peer, JsonObject()
                         .text("jsonrpc", "2.0")
                         .number("id", static_cast<int>(id))
                         .text("method", method)
                         .object("params", parameters));
}

bool answers(const Json& message, Call id) {
  return !message["method"].exists() && message["id"].integer() == static_cast<int>(id);
}

/// The server only insists that the id is a GUID.
JsonObject run_parameters(const std::string& tree_filter) {
  JsonObject parameters;
  parameters.text("runId", "00000000-0000-4000-8000-000000000001");
  if (!tree_filter.empty()) {
    parameters.text("filter", tree_filter);
  }
  return parameters;
}

/// A program refuses any option that its framework does not have.
bool takes_settings(const Assembly& assembly) {
  return !assembly.run_settings.file.empty() &&
         (has_file(assembly, "Microsoft.Testing.Extensions.VSTestBridge.dll") ||
          has_file(assembly, "MSTest.TestAdapter.dll"));
}

/// As when a `Main` of the project's own fails after the tests. The platform's own codes only
/// restate the results.
std::string fault_at_exit(const Session& session) {
  constexpr int k_first_own_code = 2;
  constexpr int k_last_own_code = 13;
  const Exit exit = session.exit().value_or(Exit());
  if (exit.ok() || (exit.code >= k_first_own_code && exit.code <= k_last_own_code)) {
    return "";
  }
  return fmt::format("the test process {} after its tests had ended:\n{}", exit.describe(),
                     session.log_tail());
}

class PlatformProgram final : public DotNetRecipe {
 public:
  /// `settings` is the text of a file to give it, if any.
  PlatformProgram(const Assembly& assembly, const Strings& arguments, std::string settings)
      : DotNetRecipe(assembly),
        m_command(program_command(assembly, arguments)),
        m_settings(std::move(settings)),
        m_peers(arguments.empty() && m_settings.empty() ? 1 : 2) {
    m_command.environment.insert(
        {{"TESTINGPLATFORM_TELEMETRY_OPTOUT", "1"}, {"TUNIT_DISABLE_HTML_REPORTER", "true"}});
  }

  Task<Result<>> launch(Session& session) const override {
    Command command = m_command;
    Result<> written;
    if (!m_settings.empty()) {
      append(command.arguments, {"--settings", join_path(session.folder(), "part.runsettings")});
      written = write_file(command.arguments.back(), m_settings);
    }
    co_return written
        .and_then([&] { return session.listen(Framing::headers, exit_notice().json(), m_peers); })
        .and_then([&](int port) {
          append(command.arguments, {"--server", "--client-host", "127.0.0.1", "--client-port",
                                     std::to_string(port), "--no-banner"});
          return session.spawn("the test process", std::move(command), Session::Output::relayed);
        });
  }

 private:
  Command m_command;
  std::string m_settings;
  int m_peers;
};

class PlatformProtocol final : public Protocol {
 public:
  PlatformProtocol(const Assembly& assembly, PlatformArguments arguments)
      : m_assembly(assembly), m_arguments(std::move(arguments)), m_is_nunit(uses_nunit(assembly)) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe(Use use) const override {
    const RunSettings& settings = m_assembly.run_settings;
    const bool is_filtered = use.lists ? use.is_filtered : use.request->everything;
    Strings arguments = m_arguments.common;
    append(arguments, is_filtered ? m_arguments.filters : Strings());
    std::string own_settings;
    if (!use.lists && goes_by_where(*use.request)) {
      own_settings = settings.xml_with_only(
          nunit_where(case_filter(), settings.where, *use.request, &TestCase::id));
    } else if (takes_settings(m_assembly) && !is_filtered && !settings.filter.empty()) {
      own_settings = settings.xml_with_only("");
    } else if (takes_settings(m_assembly)) {
      append(arguments, {"--settings", settings.file});
    }
    if (!use.lists) {
      // A coverage tool takes one set of options, and assay's say where its report goes.
      append(arguments, m_assembly.run_flags.empty() ? m_arguments.for_runs : m_assembly.run_flags);
    }
    if (use.is_specific && has_file(m_assembly, "xunit.v3.core.dll") &&
        std::ranges::count(arguments, "--explicit") == 0) {
      append(arguments, {"--explicit", "on"});
    }
    return std::make_shared<PlatformProgram>(m_assembly, arguments, std::move(own_settings));
  }

  [[nodiscard]] Filtering filtering() const override {
    if (m_is_nunit) {
      return case_filter().empty() && m_assembly.run_settings.where.empty() ? Filtering::none
                                                                            : Filtering::by_running;
    }
    return case_filter().empty() && m_arguments.filters.empty() && m_arguments.tree_filter.empty()
               ? Filtering::none
               : Filtering::by_listing;
  }

  [[nodiscard]] int least_tests() const override { return m_arguments.least_tests; }

  Task<Result<>> collect_coverage(Assembly& assembly, std::string folder) override {
    co_return collect_through_platform(assembly, folder);
  }

  Task<Result<std::vector<TestCase>>> discover(Session& session, bool is_filtered) override {
    const Server server = co_await initialize(session);
    call_server(session, server.peer, Call::work, "testing/discoverTests",
                run_parameters(is_filtered ? m_arguments.tree_filter : ""));
    std::vector<TestCase> cases;
    const auto take = [&](const Json& node) {
      TestCase& test = cases.emplace_back(case_in(node));
      test.wire = JsonObject().text("uid", test.id).text("display-name", test.display_name).json();
    };
    const std::optional<Json> answer = co_await follow(session, take, nullptr);
    if (!answer) {
      co_return fail(start_failure(session, m_assembly));
    }
    if ((*answer)["error"].exists()) {
      co_return fail("the test process could not list its tests: {}",
                     (*answer)["error"]["message"].text());
    }
    co_return cases;
  }

  Task<Conclusion> run(Session& session, const Request& request, CaseResults& results) override {
    const Server server = co_await initialize(session);
    if (request.hand_over && server.process != 0) {
      co_await request.hand_over(server.process);
    }
    JsonObject parameters = run_parameters(request.everything ? m_arguments.tree_filter : "");
    if (!request.everything && !goes_by_where(request)) {
      parameters.raw("tests", request.wires());
    }
    call_server(session, server.peer, Call::work, "testing/runTests", parameters);
    const auto take = [&](const Json& node) { take_update(node, results); };
    const std::optional<Json> answer = co_await follow(session, take, &results);
    if (answer && server.peer != Session::k_main_peer) {
      session.send(server.peer, exit_notice());
      co_await follow(session, take, nullptr);
    }
    if (!answer) {
      co_return Vanished{};
    }
    if ((*answer)["error"].exists()) {
      co_return Finished{.fault = (*answer)["error"]["message"].text()};
    }
    // Version 3.2 says that an explicit test has begun, and no more.
    if (has_file(m_assembly, "xunit.v3.core.dll")) {
      results.skip_unended("explicit: it runs only when it is asked for");
    }
    co_await session.close();
    co_return Finished{.fault = results.has_failures() ? "" : fault_at_exit(session)};
  }

 private:
  [[nodiscard]] std::string case_filter() const {
    return both_filters(takes_settings(m_assembly) ? m_assembly.run_settings.filter : "",
                        m_arguments.case_filter);
  }

  [[nodiscard]] bool goes_by_where(const Request& request) const {
    return !request.everything && filtering() == Filtering::by_running;
  }

  static Task<Server> initialize(Session& session, int peer = Session::k_main_peer) {
    co_await session.await_arrival(peer);
    call_server(
        session, peer, Call::initialize, "initialize",
        JsonObject()
            .number("processId", own_process())
            .object("clientInfo", JsonObject().text("name", "assay").text("version", ASSAY_VERSION))
            .raw("capabilities", R"({"testing":{"debuggerProvider":false}})"));
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return Server{peer};
      }
      if (answers(message->event, Call::initialize)) {
        const Json result = message->event["result"];
        if (result["capabilities"]["testing"]["multipleConnectionProvider"].is_true()) {
          co_return co_await initialize(session, peer + 1);
        }
        co_return Server{peer, result["processId"].integer()};
      }
    }
  }

  /// Gives the answer to the request, or nothing if the process ends first.
  Task<std::optional<Json>> follow(Session& session, std::function<void(const Json&)> take,
                                   CaseResults* results) const {
    TearDownLog tear_downs(m_assembly);
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return std::nullopt;
      }
      if (answers(message->event, Call::work)) {
        co_return message->event;
      }
      if (message->kind == Message::Kind::output && results != nullptr) {
        results->output(message->output);
      }
      if (message->event["method"].text() == "client/log") {
        tear_downs.take(message->event["params"]["message"].text(), session);
      }
      for (const Json& change : message->event["params"]["changes"].items()) {
        if (change["node"]["node-type"].text() == "action") {
          take(change["node"]);
        }
      }
    }
  }

  [[nodiscard]] TestCase case_in(const Json& node) const {
    TestCase test{.id = node["uid"].text(),
                  .display_name = node["display-name"].text(),
                  .location = {source_path(node["location.file"].text(), m_assembly.root),
                               std::max(node["location.line-start"].integer(), 0)}};
    for (const Json& trait : node["traits"].items()) {
      for (const auto& [name, value] : trait.members()) {
        test.add_trait(name, value.text());
      }
    }
    if (node["location.method"].exists()) {
      const std::string space = node["location.namespace"].text();
      std::string type = node["location.type"].text();
      // NUnit's bridge cuts the type from the full name at its last dot, which may be the method's.
      if (m_is_nunit) {
        type = type_before(test.id, test.display_name).value_or(type);
      }
      take_signature(test,
                     space.empty() || type.starts_with(space + ".") ? type : space + "." + type,
                     node["location.method"].text());
    } else {
      const Json full_name = node["vstest.TestCase.FullyQualifiedName"];
      take_full_name(test, full_name.exists() ? full_name.text() : test.display_name, "", "",
                     m_assembly.declared.odd_names());
    }
    return test;
  }

  void take_update(const Json& node, CaseResults& results) const {
    const std::string state = node["execution-state"].text();
    if (state == "discovered" || node["retry.is-superseded"].is_true()) {
      return;
    }
    const TestCase test = case_in(node);
    if (state == "in-progress") {
      results.started(test);
      return;
    }
    TestResult result{.verdict = state == "error" ? Verdict::failed
                                                  : verdict_named(state).value_or(Verdict::errored),
                      .duration = reported_milliseconds(node["time.duration-ms"].number())};
    if (result.verdict == Verdict::errored) {
      result.reason = state == "timed-out" ? Reason::timeout : Reason::not_run;
    }
    describe_failure(result, node["error.message"].text(), node["error.stacktrace"].text(),
                     m_assembly.root);
    if (!node["assert.expected"].text().empty() && !node["assert.actual"].text().empty()) {
      result.comparison = {node["assert.expected"].text(), node["assert.actual"].text()};
    }
    results.ended(test, test.display_name, std::move(result),
                  node["standardOutput"].text() + node["standardError"].text());
  }

  const Assembly& m_assembly;
  PlatformArguments m_arguments;
  bool m_is_nunit;
};

}  // namespace

std::unique_ptr<Protocol> make_platform_protocol(const Assembly& assembly,
                                                 PlatformArguments arguments) {
  return std::make_unique<PlatformProtocol>(assembly, std::move(arguments));
}

}  // namespace assay::dotnet
