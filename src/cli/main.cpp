#include "base/reaper.hpp"
#include "cli/commands.hpp"
#include "cli/selectors.hpp"
#include "hosts/realm/realm.hpp"
#include "server/server.hpp"

namespace assay::cli {
namespace {

Result<ExitCode> execute(const Arguments& arguments, Console& console) {
  if (arguments.command == Arguments::Command::print) {
    console.write(Stream::output, arguments.text);
    return ExitCode::passed;
  }
  if (arguments.command == Arguments::Command::host) {
    return host_command();
  }
  if (arguments.command == Arguments::Command::serve) {
    return server::serve(console, arguments.folder) ? ExitCode::passed : ExitCode::failed;
  }
  const auto workspace = Workspace::open(arguments.folder);
  if (!workspace) {
    return fail(workspace.error());
  }
  const auto selection = selection_from(arguments, (*workspace)->root())
                             .map(std::bind_front(&Workspace::expand, workspace->get()));
  if (!selection) {
    return fail(selection.error());
  }
  const Invocation invocation{arguments, **workspace, *selection, console};
  switch (arguments.command) {
    case Arguments::Command::list:
      return list_command(invocation);
    case Arguments::Command::run:
      return run_command(invocation);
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

}  // namespace
}  // namespace assay::cli

int main(int argc, char** argv) {
  using namespace assay;
  reaper::take_over_if_asked(argv);
  realm::take_over_if_asked(argv);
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
