#include "cli/commands.hpp"
#include "cli/run_reports.hpp"
#include "engine/flaky/hunt.hpp"
#include "model/run/picking.hpp"
#include "report/flaky/flaky_report.hpp"

namespace assay::cli {
namespace {

ExitCode list_flaky_tests(const Invocation& invocation, const LoadedRun& loaded) {
  std::map<std::string, FlakyRecord> records;
  for (FlakyRecord& record : loaded.workspace->store().flaky_tests()) {
    records.emplace(record.id, std::move(record));
  }
  const auto is_flaky = [&](const Node* node) { return records.contains(node->id); };
  const Style style = invocation.style(Stream::output);
  std::string text;
  // A parent fails with its subtest, which tells more.
  const auto add = [&](const Node& node) {
    if (is_flaky(&node) && std::ranges::none_of(node.children, is_flaky)) {
      const FlakyRecord& record = records.at(node.id);
      text += invocation.arguments.json ? flaky_record_as_json(node, record)
                                        : flaky_record_as_text(node, record, style);
    }
  };
  for (const LoadedProject& each : loaded.projects) {
    for (const Pick& pick : select(loaded.selection, *each.tree, each.project.name).nodes) {
      for_each_node(*pick.node, add);
    }
  }
  if (text.empty() && !invocation.arguments.json) {
    text = "No test has both passed and failed on the same inputs.\n";
  }
  invocation.console.write(Stream::output, text);
  for (const std::string& warning : loaded.workspace->flush()) {
    invocation.warn(warning);
  }
  return ExitCode::passed;
}

}  // namespace

Result<ExitCode> flaky_command(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  RunRequest request = invocation.request();
  request.loads_every_project = arguments.has_selection();
  Result<LoadedRun> loaded = load_now(std::move(request));
  if (!loaded) {
    return fail(loaded.error());
  }
  if (!arguments.has_selection()) {
    return list_flaky_tests(invocation, *loaded);
  }
  RunReports reports(invocation);
  const Service::Work hunt =
      std::bind_front(hunt_flaky_tests, arguments.hunt_budget.value_or(k_default_hunt_budget));
  return invocation.run(*loaded, reports, hunt).map([&](const RunOutcome& outcome) {
    if (outcome.interrupted || outcome.has_mismatch()) {
      return reports.conclude(outcome);
    }
    return outcome.breach ? ExitCode::failed : ExitCode::passed;
  });
}

}  // namespace assay::cli
