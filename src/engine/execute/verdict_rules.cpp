#include "engine/execute/verdict_rules.hpp"

#include <set>

namespace assay {
namespace {

bool is_exit_explained(const Exit& exit, Traits::FailureExit rule, bool has_failure) {
  if (exit.ok() || rule == Traits::FailureExit::unrelated) {
    return true;
  }
  return has_failure && exit.signal == 0 &&
         (rule == Traits::FailureExit::any_code || exit.code == 1);
}

std::optional<TestResult> result_by_marker(const Marking& marking,
                                           const std::set<std::string_view>& focused_scopes,
                                           bool forbids_focus) {
  bool is_left_out = false;
  for (const Marking::Focus& level : marking.levels) {
    if (level.is_focused && forbids_focus) {
      return TestResult{
          .verdict = Verdict::failed, .message = level.objection, .location = level.location};
    }
    is_left_out = is_left_out || (!level.is_focused &&
                                  (level.is_scope_focused || focused_scopes.contains(level.scope)));
  }
  if (!marking.exclusion.empty()) {
    return TestResult{.verdict = Verdict::skipped, .message = marking.exclusion};
  }
  if (is_left_out && !forbids_focus) {
    return TestResult{.verdict = Verdict::skipped, .message = "another test is focused"};
  }
  return std::nullopt;
}

}  // namespace

std::string fault_of(const Finished& finished, const Exit& exit, const Traits& traits,
                     const ProcessTally& tally) {
  if (!finished.fault.empty()) {
    return finished.fault;
  }
  if (!tally.failed_repeat.empty()) {
    return tally.failed_repeat + " failed when the test binary ran it a second time";
  }
  if (!finished.explains_exit && !is_exit_explained(exit, traits.failure_exit, tally.has_failure)) {
    return finished.exit_fault.empty()
               ? fmt::format("the test process {} after its tests had ended", exit.describe())
               : finished.exit_fault;
  }
  if (finished.reports_failure && !tally.has_failure) {
    return "the test process reported a failure outside any test";
  }
  return "";
}

std::vector<std::pair<const Node*, TestResult>> results_by_marker(std::span<const Marking> markings,
                                                                  bool forbids_focus) {
  std::set<std::string_view> focused_scopes;
  for (const Marking& marking : markings) {
    for (const Marking::Focus& level : marking.levels) {
      if (level.is_focused) {
        focused_scopes.insert(level.scope);
      }
    }
  }
  std::vector<std::pair<const Node*, TestResult>> results;
  for (const Marking& marking : markings) {
    if (auto result = result_by_marker(marking, focused_scopes, forbids_focus)) {
      results.emplace_back(marking.test, std::move(*result));
    }
  }
  return results;
}

GroupVerdicts verdicts_of_group(TestResult result, bool has_failed_test) {
  if (result.verdict == Verdict::skipped) {
    return {.unreached = TestResult{.verdict = Verdict::skipped,
                                    .message = result.message,
                                    .location = result.location}};
  }
  // A framework may fail a group along with any of its tests.
  if (result.verdict == Verdict::passed || (has_failed_test && result.message.empty())) {
    return {};
  }
  if (result.message.empty()) {
    result.message = "a hook of the suite failed";
  }
  result.verdict = Verdict::errored;
  result.reason = Reason::crash;
  TestResult unreached = TestResult::errored(Reason::not_run, result.message);
  unreached.location = result.location;
  return {std::move(unreached), std::move(result)};
}

}  // namespace assay
