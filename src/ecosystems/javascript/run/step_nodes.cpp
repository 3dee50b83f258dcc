#include "ecosystems/javascript/run/step_nodes.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

bool is_node_when_passed(const Step& step, const StepLog& log, const CommandScope& scope) {
  if (scope.breadth() == CommandScope::Breadth::narrow && scope.awaits(step)) {
    return true;
  }
  const Role role = step.stage.role;
  return !step.has_launch && step.children.empty() &&
         (role == Role::check || role == Role::runner ||
          (role == Role::other && !log.is_preparation(step)));
}

std::string_view handle_of(const Step& step) {
  if (step.has_files) {
    return k_gate_handle;
  }
  return step.stage.role == Role::check ? k_check_handle : k_step_handle;
}

void report_step(const Step& step, TestResult result, CommandScope& scope, TestEvents& tests,
                 EventSink& events) {
  const std::string key = scope.key_of(step);
  const ListingReply listed = events.listed_more(
      TestRef::group,
      {{{.key = key,
         .occurrence = tests.next_occurrence(*events.node_of(TestRef::group), key),
         .description =
             step.script.empty() ? "" : fmt::format("a step of the script {}", step.script),
         .handle = std::string(handle_of(step)),
         .location = {join_path(scope.folder_of(step), node::k_manifest)}}}});
  scope.note_listed(*listed.nodes.front());
  const std::string output = step.output.text();
  if (listed.wanted.empty()) {
    // Its framework has failed around the selected tests, as in an exit handler.
    if (step.has_files && is_bad(result.verdict)) {
      TestResult failure =
          TestResult::errored(Reason::crash, fmt::format("`{}`: {}", key, result.message));
      failure.output = output;
      events.emit(event::GroupFailed{TestRef::group, std::move(failure)});
    }
    return;
  }
  const TestRef test = events.ref_of(*listed.nodes.front());
  result.duration = step.duration;
  events.emit(event::Started{test});
  events.emit(event::Output{test, output});
  events.emit(event::Ended{test, std::move(result)});
}

}  // namespace

void report_steps(const StepLog& log, const std::vector<const Step*>& faults, CommandScope& scope,
                  TestEvents& tests, EventSink& events) {
  bool has_any = false;
  for (const Step& step : log.steps()) {
    if (std::ranges::count(faults, &step) > 0) {
      const std::string message = fmt::format("it {}{}", step.describe_end(),
                                              step.has_files ? ", though no test failed" : "");
      report_step(step, {.verdict = Verdict::failed, .message = message}, scope, tests, events);
    } else if (step.code == 0 && is_node_when_passed(step, log, scope)) {
      report_step(step, {.verdict = Verdict::passed}, scope, tests, events);
    } else {
      continue;
    }
    has_any = true;
  }
  if (has_any || log.steps().empty() || scope.breadth() == CommandScope::Breadth::narrow) {
    return;
  }
  // Nothing in the command could be told apart, or it allows its framework to find no test.
  if (const Step& top = log.steps().front();
      top.code == 0 && !top.has_files && top.stage.role == Role::call &&
      (scope.breadth() == CommandScope::Breadth::whole || top.children.empty())) {
    report_step(top,
                top.has_launch
                    ? TestResult{.verdict = Verdict::skipped, .message = "it has no test yet"}
                    : TestResult{.verdict = Verdict::passed},
                scope, tests, events);
  }
}

}  // namespace assay::javascript
