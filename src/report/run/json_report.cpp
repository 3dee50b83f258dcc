#include "report/run/json_report.hpp"

#include "base/text/json_object.hpp"
#include "model/run/shard.hpp"
#include "report/bench/measurement_text.hpp"
#include "report/coverage/formats.hpp"
#include "report/flaky/flaky_report.hpp"

namespace assay {
namespace {

JsonObject start_line(std::string_view type, const Node& node) {
  JsonObject line;
  line.text("type", type)
      .text("id", node.id)
      .text_or_null("parent", node.parent == nullptr ? std::string_view() : node.parent->id)
      .text("kind", name_of(node.kind))
      .texts("path", node.path());
  return line;
}

void add_location(JsonObject& line, const Location& location) {
  line.text_or_null("file", location.file).number_or_null("line", location.line);
}

void add_qualifiers(JsonObject& line, Reason reason, bool flaky) {
  if (reason != Reason::none) {
    line.text("reason", name_of(reason));
  }
  if (flaky) {
    line.flag("flaky", true);
  }
}

std::string history_as_json(const std::vector<HistoryEntry>& history) {
  JsonArray entries;
  for (const auto& [time, verdict, flaky, duration] : history) {
    JsonObject entry;
    entry.milliseconds("timeMs", time.time_since_epoch())
        .text("verdict", name_of(verdict))
        .milliseconds("durationMs", duration);
    add_qualifiers(entry, Reason::none, flaky);
    entries.add(entry);
  }
  return entries.json();
}

JsonObject measurement_as_json(const Measurement& measurement) {
  JsonObject json;
  json.text("package", measurement.package)
      .text("name", measurement.name)
      .text("platform", measurement.platform.name());
  add_values(json, mean_of(measurement.samples));
  const std::string change = measurement.delta ? " · " + delta_text(*measurement.delta) : "";
  return json.text("text", numbers_text(measurement.samples) + change)
      .real("spreadPercent", spread_of(measurement.samples))
      .raw("samples", samples_as_json(measurement.samples))
      .raw("delta", measurement.delta ? measurement.delta->json().json() : "null")
      .text_or_null("profile", measurement.profile ? measurement.profile->file : "");
}

JsonObject repeats_as_json(const Repeats& repeats) {
  JsonArray distinct;
  for (const auto& [count, result, seed] : repeats.failures) {
    JsonObject failure;
    add_result(failure.number("count", count).number_or_null("seed", seed.value_or(0)), result);
    distinct.add(failure);
  }
  return JsonObject()
      .number("runs", repeats.rate.runs)
      .number("failures", repeats.rate.failures)
      .number("atOnce", static_cast<std::uint64_t>(repeats.at_once))
      .raw("distinct", distinct.json());
}

void add_search(JsonObject& line, const FuzzProgress& search) {
  line.number("executions", search.executions).number("executionsPerSecond", search.per_second);
}

}  // namespace

std::string stack_as_json(const std::vector<StackFrame>& stack) {
  JsonArray frames;
  for (const auto& [function, location] : stack) {
    JsonObject frame;
    add_location(frame.text_or_null("function", function), location);
    frames.add(frame);
  }
  return frames.json();
}

std::string node_as_json(const ListEntry& listed) {
  const auto& [node, status, history] = listed;
  JsonObject line = start_line("node", node);
  add_location(line, node.location);
  line.text_or_null("verdict", status.verdict ? name_of(*status.verdict) : "")
      .flag("stale", status.stale)
      .flag("provisional", !node.confirmed);
  if (!node.description.empty()) {
    line.text("description", node.description);
  }
  if (!node.tags.empty()) {
    line.texts("tags", node.tags);
  }
  if (node.last && node.last->verdict == status.verdict) {
    add_qualifiers(line, node.last->reason, node.last->flaky);
    line.milliseconds("durationMs", node.last->duration);
  }
  if (history) {
    line.raw("history", history_as_json(*history));
  }
  return line.line();
}

void add_result(JsonObject& line, const TestResult& result) {
  line.text("verdict", name_of(result.verdict));
  add_qualifiers(line, result.reason, result.flaky);
  line.milliseconds("durationMs", result.duration).text("message", result.message);
  add_location(line, result.location);
  line.text("output", result.output);
  if (result.comparison) {
    line.text("expected", result.comparison->expected).text("actual", result.comparison->actual);
  }
  if (!result.stack.empty()) {
    line.raw("stack", stack_as_json(result.stack));
  }
  if (!result.output_file.empty()) {
    line.text("outputFile", result.output_file);
  }
  if (!result.earlier_failures.empty()) {
    JsonArray failures;
    for (const TestResult& earlier : result.earlier_failures) {
      JsonObject failure;
      add_result(failure, earlier);
      failures.add(failure);
    }
    line.raw("earlierFailures", failures.json());
  }
  if (result.measurement) {
    line.object("benchmark", measurement_as_json(*result.measurement));
  }
  if (result.search) {
    add_search(line, *result.search);
    line.texts("crashers", result.search->crashers);
  }
  if (result.repeats) {
    line.object("repeats", repeats_as_json(*result.repeats));
  }
  if (result.passed_apart) {
    line.flag("passedApart", true);
  }
  if (!result.quarantine.empty()) {
    line.text("quarantine", result.quarantine);
  }
  if (result.cancelled) {
    line.flag("cancelled", true);
  }
}

void add_summary(JsonObject& line, const Summary& summary) {
  line.number("passed", summary.passed)
      .number("failed", summary.failed)
      .number("errored", summary.errored)
      .number("skipped", summary.skipped)
      .number("flaky", summary.flaky)
      .milliseconds("durationMs", summary.duration);
  if (summary.quarantined > 0) {
    line.number("quarantined", summary.quarantined);
  }
  if (summary.seed) {
    line.number_or_null("seed", *summary.seed);
  }
  JsonArray left_out;
  for (const auto& [path, what] : summary.left_out) {
    left_out.add(JsonObject().text("path", path).text("what", what));
  }
  if (!left_out.empty()) {
    line.raw("leftOut", left_out.json());
  }
}

void JsonReport::on_choice(const Node& test, const AffectedReason& cause) {
  m_write(start_line("explain", test)
              .text("cause", cause.code())
              .text_or_null("changedFile", cause.file)
              .text_or_null("function", cause.function)
              .text("message", cause.message())
              .line());
}

void JsonReport::on_coverage(const CoverageReport& report) {
  JsonObject line;
  add_coverage(line.text("type", "coverage"), report, CoverageDetail::totals);
  m_write(line.line());
}

void JsonReport::on_result(const Node& node, const TestResult& result, bool /*counted*/) {
  JsonObject line = start_line("result", node);
  add_result(line, result);
  if (result.partial) {
    line.flag("partial", true);
  }
  if (result.inputs != k_no_hash) {
    line.text("inputs", to_hex(result.inputs));
  }
  m_write(line.line());
}

void JsonReport::on_stray_output(const Node& group, std::string_view text, bool /*has_failure*/) {
  m_write(start_line("output", group).text("text", text).line());
}

void JsonReport::on_diagnosis(const Diagnosis& diagnosis) {
  m_write(diagnosis_as_json(diagnosis));
}

void JsonReport::on_progress(const Node& fuzz_target, const FuzzProgress& search) {
  JsonObject line = start_line("progress", fuzz_target);
  add_search(line, search);
  m_write(line.line());
}

void JsonReport::on_host(const Node& group, const EditorVersion& host) {
  m_write(start_line("host", group)
              .text("name", host.name)
              .text("version", host.version)
              .text("backEnd", host.back_end)
              .text_or_null("asked", host.asked)
              .line());
}

void JsonReport::on_debuggable(const Node& group, const DebugTarget& target) {
  m_write(start_line("debug", group)
              .raw("configuration", target.configuration)
              .number_or_null("adapterPort", target.adapter_port)
              .texts("client", target.client)
              .number_or_null("heldProcess", target.held_process)
              .line());
}

void JsonReport::on_notice(std::string_view message) {
  m_write(JsonObject().text("type", "notice").text("message", message).line());
}

void JsonReport::on_warning(std::string_view message) {
  m_write(JsonObject().text("type", "warning").text("message", message).line());
}

void JsonReport::on_summary(const Summary& summary) {
  JsonObject line;
  add_summary(line.text("type", "summary").number("schemaVersion", k_schema_version), summary);
  if (m_shard) {
    line.raw("shard", m_shard->json());
  }
  m_write(line.line());
}

}  // namespace assay
