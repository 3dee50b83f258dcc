#include "smoke/records.hpp"

#include <algorithm>
#include <map>

#include "base/quantities.hpp"
#include "base/text/unicode.hpp"
#include "model/bench/measurement.hpp"
#include "model/bench/statistics.hpp"

namespace assay {
namespace {

/// Two runs differ by less than these, in the median, through the machine's mood alone.
constexpr double k_least_factor = 1.5;
constexpr double k_least_milliseconds = 0.5;

std::size_t calls_that_went(Verdict from, Verdict to, const HookSummary& earlier,
                            const HookSummary& later) {
  std::map<std::string_view, Verdict> before;
  for (const SmokeRecord* record : earlier.records) {
    before.emplace(record->place, record->verdict);
  }
  return std::ranges::count_if(later.records, [&](const SmokeRecord* record) {
    const auto found = before.find(record->place);
    return record->verdict == to &&
           (found == before.end() ? Verdict::passed : found->second) == from;
  });
}

void add_changes(const HookSummary& earlier, const HookSummary& later,
                 std::vector<HookChange>& changes) {
  const auto add = [&](std::string_view change, std::size_t calls) {
    changes.push_back({later.id, change, calls, earlier.percentile(50), later.percentile(50)});
  };
  if (const auto calls = calls_that_went(Verdict::passed, Verdict::failed, earlier, later)) {
    add("broke", calls);
  }
  if (const auto calls = calls_that_went(Verdict::failed, Verdict::passed, earlier, later)) {
    add("fixed", calls);
  }
  const double before = earlier.percentile(50).value_or(0);
  const double now = later.percentile(50).value_or(0);
  const auto [low, high] = std::minmax(before, now);
  if (std::min(earlier.times.size(), later.times.size()) >= k_least_samples &&
      high > low * k_least_factor && high > low + k_least_milliseconds &&
      welch_test(earlier.times, later.times).p < k_significance) {
    add(now > before ? "slower" : "faster", 0);
  }
}

}  // namespace

Location SmokeRecord::location() const {
  const auto own = std::ranges::find_if(stack, [](const StackFrame& frame) {
    return !contains(frame.location.file, "node_modules/");
  });
  return own == stack.end() ? Location() : own->location;
}

std::optional<double> HookSummary::percentile(int percent) const {
  return times.empty() ? std::nullopt
                       : std::optional(times[((times.size() * percent + 99) / 100) - 1]);
}

std::string SmokeReport::reported_id(const std::string& hook) const {
  const auto found = reported_ids.find(hook);
  return found == reported_ids.end() ? hook : found->second;
}

std::string SmokeReport::replay_of(const SmokeRecord& record) const {
  return fmt::format("{} --hook {} --input {} --include-values", command, shell_word(record.hook),
                     shell_word(record.place));
}

SmokeRecords SmokeReport::failures() const {
  SmokeRecords failures;
  for (const SmokeRecord& record : records) {
    if (is_bad(record.verdict)) {
      failures.push_back(&record);
    }
  }
  return failures;
}

Summary SmokeReport::totals() const {
  Summary totals{.duration = duration};
  for (const SmokeRecord& record : records) {
    totals.add({.verdict = record.verdict});
  }
  return totals;
}

std::vector<HookSummary> SmokeReport::hooks() const {
  std::vector<HookSummary> hooks;
  for (const SmokeRecord& record : records) {
    if (hooks.empty() || hooks.back().id != record.hook) {
      hooks.push_back({record.hook});
    }
    HookSummary& hook = hooks.back();
    hook.records.push_back(&record);
    hook.totals.add({.verdict = record.verdict});
    hook.totals.duration += record.duration;
    if (record.verdict != Verdict::skipped) {
      hook.times.push_back(in_milliseconds(record.duration));
    }
    if (is_bad(record.verdict) && hook.first_failure == nullptr) {
      hook.first_failure = &record;
    }
  }
  for (HookSummary& hook : hooks) {
    std::ranges::sort(hook.times);
  }
  return hooks;
}

std::vector<SmokeRecords> by_cause(const SmokeRecords& records) {
  std::vector<SmokeRecords> causes;
  std::map<std::tuple<std::string, std::string, Location>, std::size_t> known;
  for (const SmokeRecord* record : records) {
    if (is_bad(record->verdict)) {
      // One line that throws is one cause, whatever values it puts into its message.
      const Location place = record->location();
      const std::string_view message = record->message;
      const bool goes_by_line = record->reason == "threw" && place.line > 0;
      const auto [entry, is_new] = known.try_emplace(
          {record->reason,
           std::string(message.substr(0, goes_by_line ? message.find(':') : message.size())),
           place},
          causes.size());
      causes.resize(known.size());
      causes[entry->second].push_back(record);
    }
  }
  return causes;
}

Strings hooks_of(const SmokeRecords& records) {
  Strings ids;
  std::ranges::transform(records, std::back_inserter(ids), &SmokeRecord::hook);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

Result<SmokeReport> read_envelope(std::string_view text) {
  const Result<Json> json = Json::parse(text);
  if (!json) {
    return fail(json.error());
  }
  if ((*json)["schemaVersion"].integer() != 1 || !(*json)["records"].is_array()) {
    return fail("it lacks \"schemaVersion\": 1, or its records");
  }
  SmokeReport report{.extension_id = (*json)["extensionId"].text()};
  for (const Json& record : (*json)["records"].items()) {
    const std::string status = record["status"].text();
    const Verdict unless_passed = status == "fail" ? Verdict::failed : Verdict::skipped;
    report.records.push_back({.hook = record[record["hook"].exists() ? "hook" : "hookId"].text(),
                              .place = record["place"].text(),
                              .verdict = status == "pass" ? Verdict::passed : unless_passed,
                              .duration = reported_milliseconds(record["durationMs"].number())});
  }
  return report;
}

std::vector<HookChange> changes_between(const SmokeReport& earlier, const SmokeReport& later) {
  const std::vector<HookSummary> old_hooks = earlier.hooks();
  const std::vector<HookSummary> new_hooks = later.hooks();
  std::vector<HookChange> changes;
  for (const HookSummary& hook : new_hooks) {
    const auto old = std::ranges::find(old_hooks, hook.id, &HookSummary::id);
    old == old_hooks.end() ? changes.push_back({hook.id, "added"})
                           : add_changes(*old, hook, changes);
  }
  for (const HookSummary& hook : old_hooks) {
    if (std::ranges::count(new_hooks, hook.id, &HookSummary::id) == 0) {
      changes.push_back({hook.id, "removed"});
    }
  }
  return changes;
}

}  // namespace assay
