#include "ecosystems/dotnet/vstest/testhost.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/vstest/messages.hpp"

namespace assay::dotnet {
namespace {

class TestHost final : public DotNetRecipe {
 public:
  TestHost(const Assembly& assembly, bool keeps_spare)
      : DotNetRecipe(assembly),
        m_folder(parent_of(assembly.report.assembly)),
        m_stem(assembly.report.assembly.substr(0, assembly.report.assembly.rfind('.'))),
        m_dotnet(assembly.dotnet) {
    // One name for all, so that there is one spare however many assemblies there are.
    keys.name = "testhost";
    keys.setup = Hasher().add(keys.setup).add(m_stem).add(assembly.build).value();
    // A host blocks two threads of its pool. Once it has idled with no more than those, its tests
    // wait half a second for a third.
    keys.needs_spare = keeps_spare && assembly.build != k_no_hash && processor_count() > 2;
  }

  Task<Result<>> launch(Session& session) const override {
    const Result<> started =
        session
            .listen(Framing::counted, R"({"MessageType":"TestSession.Terminate","Payload":null})")
            .and_then([&](int port) {
              return session.spawn("the test host", command_for(port), Session::Output::relayed);
            });
    if (!started) {
      co_return started;
    }
    const bool has_agreed = co_await agree_on_protocol(session);
    if (!has_agreed) {
      co_return fail("{} as it started:\n{}", session.ending(), trim(session.log_tail()));
    }
    JsonArray adapters;
    for (const FolderEntry& entry : list_folder(m_folder)) {
      if (lowercase(entry.name).ends_with("testadapter.dll")) {
        adapters.text(join_path(m_folder, entry.name));
      }
    }
    send_vstest(session, "TestExecution.Initialize", adapters.json());
    co_return Result<>();
  }

 private:
  [[nodiscard]] Command command_for(int port) const {
    return {
        {m_dotnet, "exec", "--runtimeconfig", m_stem + ".runtimeconfig.json", "--depsfile",
         m_stem + ".deps.json", join_path(m_folder, "testhost.dll"), "--port", std::to_string(port),
         "--endpoint", fmt::format("127.0.0.1:{}", port), "--role", "client", "--parentprocessid",
         std::to_string(own_process()), "--telemetryoptedin", "false"},
        m_folder,
        environment};
  }

  std::string m_folder;
  std::string m_stem;
  std::string m_dotnet;
};

}  // namespace

std::shared_ptr<const SessionRecipe> vstest_testhost(const Assembly& assembly, bool keeps_spare) {
  return std::make_shared<TestHost>(assembly, keeps_spare);
}

void order_run_in_host(Session& host, const Assembly& assembly, const Request& request) {
  JsonObject order;
  if (request.everything) {
    order.object("AdapterSourceMap", JsonObject().texts("_none_", {assembly.report.assembly}));
  } else {
    order.raw("Tests", request.wires());
  }
  order.text("RunSettings", assembly.run_settings.xml_for({}))
      .object("TestExecutionContext",
              JsonObject()
                  .number("FrequencyOfRunStatsChangeEvent",
                          is_worth_batching(request) ? RunSettings::k_batch_size : 1)
                  .text("RunStatsChangeEventTimeout", "00:00:00.1000000"));
  send_vstest(
      host, request.everything ? "TestExecution.StartWithSources" : "TestExecution.StartWithTests",
      order.json());
}

}  // namespace assay::dotnet
