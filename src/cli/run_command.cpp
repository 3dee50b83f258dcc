#include "base/terminal/foreground.hpp"
#include "cli/commands.hpp"
#include "cli/run_reports.hpp"
#include "cli/terminal_debugger.hpp"
#include "engine/ci/importing.hpp"
#include "engine/ci/sharding.hpp"

namespace assay::cli {
namespace {

/// Null unless the run is a shard.
Result<std::shared_ptr<const ShardManifest>> take_shard(const Invocation& invocation,
                                                        std::vector<LoadedProject>& projects) {
  const Arguments& arguments = invocation.arguments;
  if (!arguments.shard) {
    return nullptr;
  }
  const Result<ReportFile> timings =
      arguments.timings ? read_report_file(invocation.workspace, *arguments.timings) : ReportFile();
  if (!timings) {
    return fail("--timings: {}", timings.error().message);
  }
  Checkout checkout;
  run_loop(
      await_into(identify_checkout(invocation.workspace.root(), invocation.workspace.environment(),
                                   arguments.run.affected.value_or(Affected()).since),
                 checkout));
  const Split split = split_into_shards(projects, invocation.workspace.root(), invocation.selection,
                                        *arguments.shard, timings->content, checkout);
  if (arguments.timings && !split.is_timed) {
    invocation.warn(fmt::format("{} has none of the selected tests, so they are split by count",
                                timings->name));
  }
  if (!arguments.json && !arguments.quiet) {
    invocation.console.write(Stream::output, fmt::format("Shard {}\n", arguments.shard->name()));
  }
  return split.mark;
}

}  // namespace

Result<ExitCode> run_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  Result<LoadedRun> loaded = load_now(invocation.request());
  if (!loaded) {
    return fail(loaded.error());
  }
  const auto shard = take_shard(invocation, loaded->projects);
  if (!shard) {
    return fail(shard.error());
  }
  RunReports reports(invocation, *shard);
  if (const Result<> writable = reports.claim_files(); !writable) {
    return fail(writable.error());
  }
  reports.expect(*loaded);
  TerminalDebugger debugger(invocation);
  const auto& debugging = arguments.run.debugging;
  if (debugging && !debugging->wait && !arguments.json && has_keyboard()) {
    reports.add(debugger);
  }
  const auto outcome = invocation.run(*loaded, reports);
  run_loop(debugger.finish());
  if (!outcome) {
    return fail(outcome.error());
  }
  return reports.write_files().map([&] { return reports.conclude(*outcome); });
}

}  // namespace assay::cli
