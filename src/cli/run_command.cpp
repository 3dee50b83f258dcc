#include "base/foreground.hpp"
#include "base/paths.hpp"
#include "cli/commands.hpp"
#include "cli/terminal_debugger.hpp"
#include "report/json_report.hpp"
#include "report/junit_report.hpp"

namespace assay::cli {
namespace {

class Broadcast final : public RunObserver {
 public:
  explicit Broadcast(std::vector<RunObserver*> observers) : m_observers(std::move(observers)) {}

  void on_busy(const Node& node, std::string_view step) override {
    tell(&RunObserver::on_busy, node, step);
  }
  void on_idle(const Node& node) override { tell(&RunObserver::on_idle, node); }
  void on_tick() override { tell(&RunObserver::on_tick); }
  void on_output(const Node* test, std::string_view bytes) override {
    tell(&RunObserver::on_output, test, bytes);
  }
  void on_debuggable(const Node& group, const DebugTarget& target) override {
    tell(&RunObserver::on_debuggable, group, target);
  }
  void on_result(const Node& node, const TestResult& result, bool counted) override {
    tell(&RunObserver::on_result, node, result, counted);
  }
  void on_host(const Node& group, const HostFacts& host) override {
    tell(&RunObserver::on_host, group, host);
  }
  void on_notice(std::string_view message) override { tell(&RunObserver::on_notice, message); }
  void on_warning(std::string_view message) override { tell(&RunObserver::on_warning, message); }
  void on_summary(const Summary& summary) override { tell(&RunObserver::on_summary, summary); }

 private:
  template <class Event, class... Details>
  void tell(Event event, const Details&... details) {
    for (RunObserver* observer : m_observers) {
      (observer->*event)(details...);
    }
  }

  std::vector<RunObserver*> m_observers;
};

/// Repeats notices and warnings on standard error, where a person sees them while a program reads
/// the rest.
class WarningEcho final : public RunObserver {
 public:
  explicit WarningEcho(const Invocation& invocation) : m_invocation(invocation) {}

  void on_notice(std::string_view message) override { complain(m_invocation.console, message); }
  void on_warning(std::string_view message) override { m_invocation.warn(message); }

 private:
  const Invocation& m_invocation;
};

/// Finds out before the run, not after it, that the report cannot be written.
Result<> check_report_path(const std::string& path) {
  if (is_folder(path)) {
    return fail("--junit: {} is a folder: give the name of a file", path);
  }
  if (status_of(path)) {
    return {};
  }
  const auto probe =
      make_folders(std::string(parent_of(path))).and_then([&] { return create_file(path); });
  if (!probe) {
    return fail("--junit: {}. Choose another path", probe.error().message);
  }
  remove_all(path);
  return {};
}

TextReport::Detail detail_for(const Arguments& arguments) {
  if (arguments.verbose) {
    return TextReport::Detail::output;
  }
  return arguments.quiet ? TextReport::Detail::failures : TextReport::Detail::results;
}

}  // namespace

Result<ExitCode> run_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::string junit_path =
      join_path(invocation.workspace.root(), arguments.junit.value_or(""));
  TextReport text = invocation.text_report(Stream::output, detail_for(arguments));
  JsonReport json(invocation.writer(Stream::output));
  WarningEcho echo(invocation);
  JUnitReport junit;
  auto observers =
      arguments.json ? std::vector<RunObserver*>{&json, &echo} : std::vector<RunObserver*>{&text};
  if (arguments.junit) {
    if (auto writable = check_report_path(junit_path); !writable) {
      return fail(writable.error());
    }
    observers.push_back(&junit);
  }

  auto projects = invocation.workspace.load(invocation.selection);
  TerminalDebugger debugger(invocation);
  const auto& debugging = arguments.run.debugging;
  if (debugging && !debugging->wait && !arguments.json && has_keyboard()) {
    observers.push_back(&debugger);
  }
  Broadcast reports(std::move(observers));
  const auto outcome = invocation.run(projects, arguments.run, reports);
  run_loop(debugger.finish());
  if (!outcome) {
    return fail(outcome.error());
  }
  if (auto written = arguments.junit ? write_file(junit_path, junit.xml()) : Result<>(); !written) {
    return fail("--junit: {}", written.error().message);
  }
  if (outcome->interrupted) {
    return ExitCode::interrupted;
  }
  const Summary& summary = outcome->summary;
  const bool has_failures = summary.failed + summary.errored > 0;
  const bool has_mismatch = !outcome->unmatched.empty() || summary.total() == 0;
  if (has_mismatch) {
    invocation.explain_no_match(outcome->unmatched, !projects.empty(), outcome->absence);
  }
  if (has_failures) {
    return ExitCode::failed;
  }
  return has_mismatch ? ExitCode::no_match : ExitCode::passed;
}

}  // namespace assay::cli
