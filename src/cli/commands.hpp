#pragma once

#include <cstdint>

#include "base/terminal/console.hpp"
#include "cli/arguments.hpp"
#include "engine/service.hpp"
#include "report/run/text_report.hpp"

namespace assay {
class SmokePackage;
}

namespace assay::cli {

enum class ExitCode : std::uint8_t {
  passed = 0,
  failed = 1,
  cannot_run = 2,
  no_match = 3,
  interrupted = 130,
};

/// What each command works with.
struct Invocation {
  const Arguments& arguments;
  Workspace& workspace;
  const Selection& selection;
  Console& console;
  /// The folder that the user is in, relative to the workspace. Under `-C` it is the workspace.
  std::string current;

  [[nodiscard]] ByteSink writer(Stream stream) const;
  [[nodiscard]] Style style(Stream stream) const;
  [[nodiscard]] TextReport text_report(Stream stream, TextReport::Detail detail) const;
  void warn(std::string_view message) const;
  void name_left_out(const std::vector<LeftOut>& left_out) const;
  /// What the command line asks for.
  [[nodiscard]] RunRequest request() const;
  /// Runs the tests until they end, or nobody reads the output any more.
  Result<RunOutcome> run(LoadedRun& loaded, RunObserver& observer,
                         const Service::Work& work = run_tests) const;
  /// Says why the selection, or a part of it, matched nothing.
  void explain_no_match(const std::vector<Selector>& unmatched, bool has_projects,
                        std::string_view absence = {}) const;
};

Result<LoadedRun> load_now(RunRequest request);

/// Prints one of assay's own messages to standard error.
void complain(Console& console, std::string_view message);

// What `smoke` and `dev` share.
Result<std::unique_ptr<SmokePackage>> open_package(const Invocation& invocation);
Strings smoke_inputs(const Invocation& invocation);
std::string smoke_command_line(const Invocation& invocation);

Result<ExitCode> list_command(const Invocation& invocation);
Result<ExitCode> run_command(const Invocation& invocation);
Result<ExitCode> flaky_command(const Invocation& invocation);
Result<ExitCode> verify_command(const Invocation& invocation);
Result<ExitCode> import_command(const Invocation& invocation);
Result<ExitCode> watch_command(const Invocation& invocation);
Result<ExitCode> triage_command(const Invocation& invocation);
Result<ExitCode> promote_command(const Invocation& invocation);
Result<ExitCode> smoke_command(const Invocation& invocation);
Result<ExitCode> dev_command(const Invocation& invocation);
Result<ExitCode> coverage_command(const Invocation& invocation);
Result<ExitCode> spec_command(const Invocation& invocation);
Result<ExitCode> focus_command(const Invocation& invocation);
Result<ExitCode> scaffold_command(const Invocation& invocation);
Result<ExitCode> doctor_command(const Invocation& invocation);
Result<ExitCode> host_command();

}  // namespace assay::cli
