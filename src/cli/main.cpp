#include "base/fs/paths.hpp"
#include "base/linux/reaper.hpp"
#include "cli/commands.hpp"
#include "cli/file_arguments.hpp"
#include "cli/selectors.hpp"
#include "engine/affected/file_survey.hpp"
#include "engine/workspace/workspace_search.hpp"
#include "server/server.hpp"
#include "smoke/sandbox/sandbox.hpp"

namespace assay::cli {
namespace {

Result<ExitCode> dispatch(const Invocation& invocation) {
  switch (invocation.arguments.command) {
    case Arguments::Command::list:
      return list_command(invocation);
    case Arguments::Command::run:
      return run_command(invocation);
    case Arguments::Command::flaky:
      return flaky_command(invocation);
    case Arguments::Command::verify:
      return verify_command(invocation);
    case Arguments::Command::import_reports:
      return import_command(invocation);
    case Arguments::Command::watch:
      return watch_command(invocation);
    case Arguments::Command::triage:
      return triage_command(invocation);
    case Arguments::Command::promote:
      return promote_command(invocation);
    case Arguments::Command::smoke:
      return smoke_command(invocation);
    case Arguments::Command::dev:
      return dev_command(invocation);
    case Arguments::Command::coverage:
      return coverage_command(invocation);
    case Arguments::Command::spec:
      return spec_command(invocation);
    case Arguments::Command::focus:
      return focus_command(invocation);
    case Arguments::Command::scaffold:
      return scaffold_command(invocation);
    default:
      return doctor_command(invocation);
  }
}

Result<ExitCode> execute(const Arguments& given, Console& console) {
  if (given.command == Arguments::Command::print) {
    console.write(Stream::output, given.text);
    return ExitCode::passed;
  }
  if (given.command == Arguments::Command::host) {
    return host_command();
  }
  if (given.command == Arguments::Command::serve) {
    return server::serve(console, given.folder.value_or(".")) ? ExitCode::passed : ExitCode::failed;
  }
  const Result<std::string> here = real_path(".");
  const auto opened =
      given.folder ? Workspace::open(*given.folder) : here.and_then(open_workspace_around);
  if (!opened) {
    return fail(opened.error());
  }
  Workspace& workspace = **opened;
  const std::string current = given.folder ? "." : shorten_path(*here, workspace.root());
  const Arguments arguments = with_paths_from_root(given, workspace.root(), current);
  return selection_from(arguments, workspace.root(), current).and_then([&](Selection chosen) {
    const Selection selection = workspace.expand(std::move(chosen));
    const Result<ExitCode> code = dispatch({arguments, workspace, selection, console, current});
    remember_own_outputs(workspace);
    return code;
  });
}

}  // namespace
}  // namespace assay::cli

int main(int argc, char** argv) {
  using namespace assay;
  reaper::take_over_if_asked(argv);
  sandbox::take_over_if_asked(argv);
  Console console;
  const auto status =
      cli::parse_arguments(argc, argv).and_then([&](const cli::Arguments& arguments) {
        return cli::execute(arguments, console);
      });
  if (!status) {
    cli::complain(console, status.error().message);
  }
  return static_cast<int>(status.value_or(cli::ExitCode::cannot_run));
}
