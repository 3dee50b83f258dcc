#include "vscode/back_end.hpp"

namespace assay::vscode {
namespace {

Task<Result<std::string>> start_display(Session& session, const Environment& environment) {
  const auto program = find_program("Xvfb", environment);
  if (!program) {
    co_return fail(
        "the desktop build of VS Code needs a display: set DISPLAY, or install Xvfb (on Debian, "
        "apt install xvfb)");
  }
  // It picks a free display, and writes the number once it is ready.
  Command command{{*program, "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"},
                  session.folder(),
                  environment};
  if (auto started = session.spawn("Xvfb", std::move(command)); !started) {
    co_return fail(started.error());
  }
  static const Regex ready(R"((?m)^(\d+)\n)");
  const std::optional<std::string> number = co_await session.await_log(ready);
  if (!number) {
    co_return fail("{}", session.ending());
  }
  co_return ":" + *number;
}

class Desktop final : public BackEnd {
 public:
  [[nodiscard]] Result<> furnish(const Stage& /*stage*/) const override { return {}; }
  [[nodiscard]] Strings profile_arguments(const Stage& /*stage*/) const override { return {}; }

  Task<Result<>> start(Session& session, const Stage& stage) const override {
    Command command{stage.installation.command, stage.options.folder, stage.environment};
    if (!has_display(stage.environment)) {
      const Result<std::string> display = co_await start_display(session, stage.environment);
      if (!display) {
        co_return fail(display.error());
      }
      command.environment["DISPLAY"] = *display;
    }
    add_arguments(stage, command.arguments);
    co_return session.spawn("VS Code", std::move(command));
  }

 private:
  static void add_arguments(const Stage& stage, Strings& arguments) {
    append(arguments, stage.options.arguments);
    append(
        arguments,
        {"--no-sandbox", "--disable-gpu-sandbox", "--disable-updates", "--disable-telemetry",
         "--skip-welcome", "--skip-release-notes", "--no-cached-data", "--disable-workspace-trust",
         "--user-data-dir=" + stage.user_data, "--extensions-dir=" + stage.extensions_folder,
         "--extensionTestsPath=" + stage.runtime + "/host/bridge.cjs"});
    for (const std::string& extension : stage.extensions) {
      arguments.push_back("--extensionDevelopmentPath=" + extension);
    }
  }
};

}  // namespace

const BackEnd& desktop_back_end() {
  static const Desktop desktop;
  return desktop;
}

}  // namespace assay::vscode
