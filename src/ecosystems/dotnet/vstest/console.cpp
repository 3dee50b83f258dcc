#include "ecosystems/dotnet/vstest/console.hpp"

#include "ecosystems/dotnet/vstest/filters.hpp"
#include "ecosystems/dotnet/vstest/messages.hpp"

namespace assay::dotnet {
namespace {

class Console final : public DotNetRecipe {
 public:
  explicit Console(const Assembly& assembly)
      : DotNetRecipe(assembly),
        m_command{{assembly.dotnet, "exec", assembly.report.vstest.console},
                  assembly.root,
                  assembly.environment} {
    keys.name = m_command.arguments.back();
    keys.lasts = true;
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
    const bool has_agreed = co_await agree_on_protocol(session);
    co_return has_agreed ? Result<>()
                         : fail("{} as it started, so check the SDK with `dotnet --info`:\n{}",
                                session.ending(), session.log_tail());
  }

 private:
  Command m_command;
};

}  // namespace

std::shared_ptr<const SessionRecipe> vstest_console(const Assembly& assembly) {
  return std::make_shared<Console>(assembly);
}

void order_discovery(Session& console, const Assembly& assembly, bool is_filtered) {
  send_vstest(console, "TestDiscovery.Start",
              JsonObject()
                  .texts("Sources", {assembly.report.assembly})
                  .text("RunSettings", assembly.run_settings.xml_for(
                                           {.batches = true, .applies_filter = is_filtered}))
                  .json());
}

void order_run_through_console(Session& console, const Assembly& assembly, const Request& request) {
  const RunSettings& settings = assembly.run_settings;
  const Filtering filtering = vstest_filtering(assembly);
  const bool is_by_source = request.everything || filtering == Filtering::by_running;
  const PartFilter part =
      is_by_source && !request.everything ? filter_for_part(assembly, request) : PartFilter();
  const RunSettings::Purpose purpose{
      .batches = is_worth_batching(request),
      .applies_filter = request.everything && filtering != Filtering::none,
      .where = part.where};
  JsonObject order;
  if (is_by_source) {
    // The console does not take the filter from the settings themselves.
    order.texts("Sources", {assembly.report.assembly})
        .raw("TestCases", "null")
        .object("TestPlatformOptions",
                JsonObject().text_or_null("TestCaseFilter",
                                          request.everything ? settings.filter : part.case_filter));
  } else {
    order.raw("Sources", "null").raw("TestCases", request.wires());
  }
  order.text("RunSettings", settings.xml_for(purpose))
      .flag("KeepAlive", false)
      .flag("DebuggingEnabled", static_cast<bool>(request.hand_over));
  const char* scope = is_by_source ? "All" : "Selected";
  send_vstest(console,
              request.hand_over
                  ? fmt::format("TestExecution.GetTestRunnerProcessStartInfoForRun{}", scope)
                  : fmt::format("TestExecution.Run{}WithDefaultHost", scope),
              order.json());
}

void confirm_attachment(Session& console) {
  send_vstest(console, "TestExecution.EditorAttachDebuggerCallback",
              R"({"Attached":true,"ErrorMessage":null})");
}

}  // namespace assay::dotnet
