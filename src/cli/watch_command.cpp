#include "base/fs/paths.hpp"
#include "base/terminal/keyboard.hpp"
#include "base/text/unicode.hpp"
#include "cli/run_reports.hpp"
#include "engine/watch/rerun_loop.hpp"

namespace assay::cli {
namespace {

class TerminalWatch final : public RerunLoop::Client {
 public:
  explicit TerminalWatch(const Invocation& invocation)
      : m_invocation(invocation),
        m_watcher(invocation.workspace.root(), invocation.selection, invocation.arguments.run,
                  *this) {}

  Task<> watch() {
    const InterruptWatch signals([this] { quit(ExitCode::interrupted); });
    const Console::ClosureWatch reader(m_invocation.console,
                                       [this] { quit(ExitCode::interrupted); });
    std::optional<Keyboard> keyboard;
    if (m_has_keys) {
      keyboard.emplace(std::bind_front(&TerminalWatch::take_key, this));
    }
    co_await m_watcher.run(m_stop);
    keyboard.reset();
    co_await m_service.sessions().close_all();
  }

  [[nodiscard]] ExitCode exit_code() const { return m_exit_code; }

 private:
  /// Says that a run starts, which is only known once it has looked at what has changed.
  class StartAnnouncer final : public RunObserver {
   public:
    explicit StartAnnouncer(TerminalWatch& watch) : m_watch(watch) {}
    void on_begin() override { m_watch.announce("running", "", ""); }

   private:
    TerminalWatch& m_watch;
  };

  Task<std::optional<RunOutcome>> run(const Selection& selection, const RunOptions& options,
                                      Cancellation& cancellation) override {
    const Invocation invocation{m_invocation.arguments, m_invocation.workspace, selection,
                                m_invocation.console, m_invocation.current};
    RunReports reports(invocation);
    StartAnnouncer announcer(*this);
    reports.add(announcer);
    RunRequest request = invocation.request();
    request.options = options;
    const Result<RunOutcome> outcome =
        co_await m_service.run(std::move(request), reports, cancellation);
    if (!outcome) {
      complain(m_invocation.console, outcome.error().message);
      co_return std::nullopt;
    }
    if (const std::string file = std::exchange(m_superseder, {}); outcome->has_begun) {
      if (outcome->interrupted && !file.empty()) {
        announce("superseded", file, fmt::format("{} has changed: starting over", printable(file)));
      }
      static_cast<void>(reports.conclude(*outcome));
    }
    co_return *outcome;
  }

  void on_superseded(const std::string& file) override { m_superseder = file; }

  void on_waiting() override {
    announce("waiting", "",
             m_has_keys ? "Watching for changes. Keys: a runs all, f runs the failed, q quits."
                        : "Watching for changes.");
  }

  void on_warning(std::string_view message) override {
    RunReports(m_invocation).on_warning(message);
  }

  void announce(std::string_view state, std::string_view file, std::string_view text) const {
    if (m_invocation.arguments.json) {
      m_invocation.console.write(Stream::output, JsonObject()
                                                     .text("type", "watch")
                                                     .text("state", state)
                                                     .text_or_null("file", file)
                                                     .line());
    } else if (!text.empty()) {
      m_invocation.console.write(
          Stream::output, m_invocation.style(Stream::output).paint(Colour::dim, text) + "\n\n");
    }
  }

  void take_key(char key) {
    constexpr char k_end_of_input = '\x04';
    if (key == 'a' || key == 'f') {
      m_watcher.rerun(key == 'a' ? RerunLoop::Scope::all : RerunLoop::Scope::failed);
    } else if (key == 'q' || key == k_end_of_input) {
      quit(ExitCode::passed);
    }
  }

  void quit(ExitCode code) {
    m_exit_code = code;
    m_stop.request();
  }

  const Invocation& m_invocation;
  bool m_has_keys = Keyboard::is_available();
  Service m_service{true};
  Cancellation m_stop;
  RerunLoop m_watcher;
  std::string m_superseder;
  ExitCode m_exit_code = ExitCode::passed;
};

}  // namespace

Result<ExitCode> watch_command(const Invocation& invocation) {
  for (const Selector& selector : invocation.selection.selectors) {
    if (!selector.path.empty() &&
        !status_of(join_path(invocation.workspace.root(), selector.path))) {
      invocation.explain_no_match({selector}, true);
      return ExitCode::no_match;
    }
  }
  TerminalWatch watch(invocation);
  run_loop(watch.watch());
  return watch.exit_code();
}

}  // namespace assay::cli
