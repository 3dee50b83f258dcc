#include "ecosystems/dotnet/vstest/protocol.hpp"

#include "base/text/regex.hpp"
#include "ecosystems/dotnet/run/coverlet.hpp"
#include "ecosystems/dotnet/run/nunit.hpp"
#include "ecosystems/dotnet/vstest/console.hpp"
#include "ecosystems/dotnet/vstest/filters.hpp"
#include "ecosystems/dotnet/vstest/messages.hpp"
#include "ecosystems/dotnet/vstest/testhost.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_error_level = 2;

/// What is logged during one request.
class ConsoleLog {
 public:
  /// Gives the text that is worth showing.
  std::string take(const Json& payload) {
    // xUnit repeats its results here, and marks its failures as errors.
    static const Regex xunit_line(R"(^\[xUnit\.net [\d:.]+\] )");
    static const Regex xunit_detail(R"(^\[[^]]*\] {7})");
    static const Regex xunit_fault(
        R"(Catastrophic|Cleanup Failure|\[FATAL ERROR\]|Skipping: |TestCaseFilter)");
    std::string text = payload["Message"].text();
    // Where in VSTest it was noticed is of no use.
    text.resize(std::min(text.find("\n   at Microsoft.VisualStudio.TestPlatform."), text.size()));
    // A filter that does not parse is only warned of, though no test runs.
    const bool is_error =
        payload["MessageLevel"].integer() == k_error_level ||
        (payload["MessageLevel"].integer() > 0 && contains(text, "TestCaseFilter"));
    const bool is_xunits = xunit_line.found_in(text);
    if (is_xunits && !xunit_detail.found_in(text)) {
      m_is_in_fault = xunit_fault.found_in(text);
    }
    if (is_xunits && !m_is_in_fault) {
      return "";
    }
    if (is_error || (is_xunits && !errors().empty())) {
      m_errors.append(std::string(trim(text)) + "\n");
    }
    return text.ends_with('\n') ? text : text + "\n";
  }

  [[nodiscard]] std::string errors() const { return std::string(trim(m_errors.text())); }

 private:
  Excerpt m_errors{k_max_message};
  bool m_is_in_fault = false;
};

class VsTestProtocol final : public Protocol {
 public:
  explicit VsTestProtocol(const Assembly& assembly)
      : m_assembly(assembly), m_filtering(vstest_filtering(assembly)) {}

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe(Use use) const override {
    return use.lists || needs_console(use.debugs) ? vstest_console(m_assembly)
                                                  : vstest_testhost(m_assembly, use.is_specific);
  }

  [[nodiscard]] Filtering filtering() const override { return m_filtering; }

  [[nodiscard]] int least_tests() const override {
    return m_assembly.run_settings.needs_tests ? 1 : 0;
  }

  Task<Result<>> collect_coverage(Assembly& assembly, std::string folder) override {
    co_return collect_through_vstest(assembly, folder);
  }

  Task<Result<std::vector<TestCase>>> discover(Session& session, bool is_filtered) override {
    order_discovery(session, m_assembly, is_filtered);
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

  Task<Conclusion> run(Session& session, const Request& request, CaseResults& results) override {
    (needs_console(static_cast<bool>(request.hand_over))
         ? order_run_through_console
         : order_run_in_host)(session, m_assembly, request);
    ConsoleLog log;
    TearDownLog tear_downs(m_assembly);
    for (;;) {
      const std::optional<Message> message = co_await session.receive();
      if (!message) {
        co_return Vanished{};
      }
      const std::string type = message->event["MessageType"].text();
      const Json payload = message->event["Payload"];
      if (message->kind == Message::Kind::output) {
        results.output(message->output);
      } else if (type == "TestExecution.StatsChange") {
        take_progress(payload, results);
      } else if (type == "TestSession.Message") {
        if (const std::string text = log.take(payload); !text.empty()) {
          results.output(text);
        }
        if (payload["MessageLevel"].integer() != k_error_level) {
          tear_downs.take(payload["Message"].text(), session);
        }
      } else if (type == "TestExecution.EditorAttachDebugger2") {
        co_await request.hand_over(payload["ProcessID"].integer());
        confirm_attachment(session);
      } else if (type == "TestExecution.Completed") {
        take_progress(payload["LastRunTests"], results);
        co_return conclusion_of(payload["TestRunCompleteArgs"], log, results);
      }
    }
  }

 private:
  void take_cases(const Json& objects, std::vector<TestCase>& cases) const {
    for (const Json& object : objects.items()) {
      cases.emplace_back(vstest_case(object, m_assembly)).wire = object.dump();
    }
  }

  /// The console is what applies a user's settings, and runs their data collectors.
  [[nodiscard]] bool needs_console(bool debugs) const {
    const std::string& assembly = m_assembly.report.assembly;
    return debugs || m_assembly.run_settings.is_customised || !m_assembly.coverage_folder.empty() ||
           !is_file(assembly.substr(0, assembly.rfind('.')) + ".runtimeconfig.json");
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

  static Conclusion conclusion_of(const Json& outcome, const ConsoleLog& log,
                                  const CaseResults& results) {
    if (outcome["IsAborted"].is_true() || outcome["IsCanceled"].is_true()) {
      return Vanished{.how = "the test host ended"};
    }
    // Adapters also log errors that results tell of. No result tells of these.
    static const Regex clean_up("Cleanup Failure|Catastrophic|TearDown failed");
    const bool is_told = results.has_failures() && !clean_up.found_in(log.errors());
    return Finished{.fault = is_told ? "" : log.errors()};
  }

  const Assembly& m_assembly;
  Filtering m_filtering;
};

}  // namespace

std::unique_ptr<Protocol> make_vstest_protocol(const Assembly& assembly) {
  return std::make_unique<VsTestProtocol>(assembly);
}

}  // namespace assay::dotnet
