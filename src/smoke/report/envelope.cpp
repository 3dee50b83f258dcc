#include "smoke/report/envelope.hpp"

#include <cmath>

#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "model/bench/statistics.hpp"
#include "report/run/json_report.hpp"

namespace assay {
namespace {

constexpr std::size_t k_max_input_characters = 120;

std::string_view start_of_input(std::string_view text) {
  std::size_t size = 0;
  for (std::size_t count = 0; size < text.size();) {
    const CodePoint next = decode_utf8(text.substr(size));
    count += utf16_length(text.substr(size, next.size));
    if (count > k_max_input_characters) {
      break;
    }
    size += next.size;
  }
  return text.substr(0, size);
}

JsonObject& add_failure(JsonObject& json, const SmokeRecord& record) {
  if (!record.reason.empty()) {
    json.text("failureReason", record.reason);
  }
  if (!record.condition.empty()) {
    json.text("condition", record.condition);
  }
  if (!record.message.empty()) {
    json.text("message", record.message);
  }
  if (const Location place = record.location(); place.line > 0) {
    json.text("file", place.file).number("line", place.line);
  }
  return record.stack.empty() ? json : json.raw("stack", stack_as_json(record.stack));
}

JsonObject record_as_json(const SmokeRecord& record, const SmokeReport& report) {
  const std::string_view unless_passed = is_bad(record.verdict) ? "fail" : "skip";
  JsonObject json;
  json.text("hookId", report.reported_id(record.hook))
      .text("hook", record.hook)
      .text("kind", record.kind())
      .text("input", record.input.empty() ? record.place : start_of_input(record.input))
      .text("place", record.place)
      .text("status", record.verdict == Verdict::passed ? "pass" : unless_passed)
      .milliseconds("durationMs", record.duration);
  add_failure(json, record);
  if (!record.input.empty()) {
    json.raw("inputValue", record.input);
  }
  return record.returned.empty() ? json : json.raw("returnValue", record.returned);
}

JsonObject& add_totals(JsonObject& json, const Summary& totals) {
  return json.number("passed", totals.passed)
      .number("failed", totals.failed)
      .number("skipped", totals.skipped);
}

std::optional<double> to_microseconds(std::optional<double> milliseconds) {
  return milliseconds ? std::optional(std::round(*milliseconds * 1000) / 1000) : std::nullopt;
}

JsonObject hook_as_json(const HookSummary& hook, const SmokeReport& report) {
  JsonObject json;
  json.text("hookId", report.reported_id(hook.id))
      .text("kind", hook.records.front()->kind())
      .number("total", hook.totals.total());
  add_totals(json, hook.totals).real("avgDurationMs", std::round(mean_of(hook.times) * 100) / 100);
  for (const int percent : {50, 95, 99}) {
    json.real(fmt::format("p{}Ms", percent), to_microseconds(hook.percentile(percent)));
  }
  return hook.first_failure == nullptr
             ? json
             : json.object("firstFailure", record_as_json(*hook.first_failure, report));
}

std::string changes_as_json(const std::vector<HookChange>& changes, const SmokeReport& report) {
  JsonArray array;
  for (const auto& [id, change, calls, old_time, new_time] : changes) {
    array.add(JsonObject()
                  .text("hookId", report.reported_id(id))
                  .text("change", change)
                  .number("calls", calls)
                  .real("oldP50Ms", to_microseconds(old_time))
                  .real("p50Ms", to_microseconds(new_time)));
  }
  return array.json();
}

}  // namespace

std::string smoke_envelope(const SmokeReport& report, const SmokeReport* earlier) {
  const std::vector<HookSummary> hooks = report.hooks();
  JsonArray per_hook;
  JsonArray records;
  for (const HookSummary& hook : hooks) {
    per_hook.add(hook_as_json(hook, report));
  }
  for (const SmokeRecord& record : report.records) {
    records.add(record_as_json(record, report));
  }
  JsonArray causes;
  for (const SmokeRecords& cause : by_cause(report.failures())) {
    Strings ids = hooks_of(cause);
    std::ranges::transform(ids, ids.begin(), std::bind_front(&SmokeReport::reported_id, &report));
    JsonObject json;
    causes.add(add_failure(json, *cause.front())
                   .number("count", cause.size())
                   .texts("hookIds", ids)
                   .text("replay", report.replay_of(*cause.front())));
  }
  JsonObject totals;
  add_totals(totals, report.totals())
      .number("hooks", hooks.size())
      .number("invocations", report.records.size())
      .milliseconds("durationMs", report.duration);
  JsonObject envelope;
  envelope.number("schemaVersion", 1)
      .text("extensionId", report.extension_id)
      .text("extensionVersion", report.version)
      .object("totals", totals)
      .raw("perHook", per_hook.json())
      .raw("causes", causes.json());
  if (earlier != nullptr) {
    envelope.raw("changes", changes_as_json(changes_between(*earlier, report), report));
  }
  return envelope.raw("records", records.json()).line();
}

}  // namespace assay
