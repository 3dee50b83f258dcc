#include "ecosystems/go/gotest/prepared_suites.hpp"

namespace assay::go {

Task<Result<Command>> PreparedSuites::start(Strings gotest) {
  RunServices& services = m_context.services();
  const ModuleSetup& setup = *m_binary.setup;
  const Lease shown = m_context.show("preparing");
  gotest.emplace_back("prepare");
  Command prepare = setup.gotest_command(std::move(gotest), m_binary.command.folder);
  append(prepare.arguments, setup.tag_flags());
  prepare.tears_down = true;
  m_serving.start(serve(std::move(prepare)));
  co_await m_answered.wait();
  const Json answer = Json::parse(split(m_answer, '\n').front()).value_or(Json());
  if (!answer["overlayFile"].is_text()) {
    co_return fail("`gotest prepare` has failed:\n{}", trim(m_answer + m_errors.text()));
  }

  Command command = m_binary.command;
  command.arguments.front() = services.scratch_path("suites") + ".test";
  const Command build = setup.debug_build_command(command.folder, command.arguments.front(),
                                                  answer["overlayFile"].text());
  const Captured built = co_await services.capture(build, Duration::zero());
  if (!built.ok()) {
    co_return fail("{}\n{}", built.failure("go test -c"), trim(built.errors));
  }
  if (answer["stateFile"].is_text()) {
    command.environment["GOTEST_SHARED_STATE_FILE"] = answer["stateFile"].text();
  }
  co_return command;
}

Task<> PreparedSuites::serve(Command command) {
  OutputSinks sinks;
  sinks.output = [this](std::string_view bytes) {
    if (!m_answered.is_open() && contains(m_answer.append(bytes), "\n")) {
      m_answered.open();
    }
  };
  sinks.errors = [this](std::string_view bytes) { m_errors.append(bytes); };
  const Result<Exit> exit =
      co_await m_context.services().run_until(command, std::move(sinks), m_end);
  if (!exit) {
    m_errors.append(exit.error().message);
  }
  m_answered.open();
}

Task<> PreparedSuites::stop() {
  m_end.request();
  co_await m_serving.join();
}

}  // namespace assay::go
