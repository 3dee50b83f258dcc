#include "base/foreground.hpp"
#include "base/paths.hpp"
#include "cli/commands.hpp"
#include "cli/run_reports.hpp"
#include "cli/terminal_debugger.hpp"
#include "report/junit_report.hpp"

namespace assay::cli {

Result<ExitCode> run_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const std::string junit_path =
      join_path(invocation.workspace.root(), arguments.junit.value_or(""));
  RunReports reports(invocation);
  JUnitReport junit;
  if (arguments.junit) {
    if (auto writable = check_report_path("--junit", junit_path); !writable) {
      return fail(writable.error());
    }
    reports.add(junit);
  }

  auto projects = invocation.workspace.load(invocation.selection);
  TerminalDebugger debugger(invocation);
  const auto& debugging = arguments.run.debugging;
  if (debugging && !debugging->wait && !arguments.json && has_keyboard()) {
    reports.add(debugger);
  }
  const auto outcome = invocation.run(projects, arguments.run, reports);
  run_loop(debugger.finish());
  if (!outcome) {
    return fail(outcome.error());
  }
  if (auto written = arguments.junit ? write_file(junit_path, junit.xml()) : Result<>(); !written) {
    return fail("--junit: {}", written.error().message);
  }
  return reports.conclude(*outcome, !projects.empty());
}

}  // namespace assay::cli
