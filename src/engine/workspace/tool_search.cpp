#include "engine/workspace/tool_search.hpp"

#include "base/async/loop.hpp"
#include "base/process/process.hpp"
#include "base/text/excerpt.hpp"

namespace assay {
namespace {

constexpr Duration k_shell_limit = std::chrono::seconds(5);

/// Empty if the shell fails or takes too long.
Task<Strings> ask_login_shell(Environment environment) {
  const std::string shell = value_of(environment, "SHELL");
  const Command command{{shell.empty() ? "/bin/sh" : shell, "-l", "-c", "printenv PATH"},
                        "/",
                        std::move(environment)};
  Excerpt output;
  const auto process =
      Process::start(command, {.output = [&](std::string_view bytes) { output.append(bytes); },
                               .errors = [](std::string_view) {}});
  if (!process) {
    co_return Strings();
  }
  const Ticker limit(k_shell_limit, [&] { (*process)->stop(); });
  const Result<Exit> exit = co_await (*process)->wait();
  co_await (*process)->finish();
  // A profile may print a greeting first.
  const std::string text = output.text();
  const auto lines = split_lines(text);
  const auto folders = split(exit && exit->ok() && !lines.empty() ? lines.back() : "", ':');
  co_return Strings(folders.begin(), folders.end());
}

}  // namespace

Task<> ToolSearch::complete(Workspace& workspace, const std::vector<LoadedProject>& projects) {
  std::set<const Ecosystem*> ecosystems;
  for (const LoadedProject& project : projects) {
    ecosystems.insert(project.ecosystem);
  }
  std::erase_if(ecosystems, [&](const Ecosystem* ecosystem) {
    return ecosystem->build_system->tools(workspace.environment()).has_value();
  });
  if (ecosystems.empty()) {
    co_return;
  }
  if (!m_login_path) {
    m_login_path = co_await ask_login_shell(workspace.environment());
  }
  workspace.extend_path(m_login_path.value_or(Strings()));
  for (const Ecosystem* ecosystem : ecosystems) {
    workspace.extend_path(ecosystem->build_system->usual_folders(workspace.environment()));
  }
  workspace.extend_path({"/usr/local/bin", "/usr/bin"});
}

}  // namespace assay
