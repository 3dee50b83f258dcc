#include "smoke/report/text.hpp"

#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay {
namespace {

constexpr std::size_t k_hook_columns = 60;
constexpr std::size_t k_value_columns = 200;

std::string milliseconds_text(std::optional<double> milliseconds) {
  return milliseconds ? fmt::format("{:.2f}ms", *milliseconds) : "-";
}

std::string detail_line(std::string_view label, std::string_view text) {
  return text.empty()
             ? ""
             : fmt::format("  {} {}\n", label, fit_columns(printable(text), k_value_columns));
}

std::string details_of(const SmokeRecord& record, const Style& style) {
  std::string text;
  if (!record.message.empty()) {
    text = fmt::format("  {}\n", replace_all(printable_block(trim(record.message)), "\n", "\n  "));
  }
  for (const auto& [function, location] : record.stack) {
    text += fmt::format("    at {}{}\n", function.empty() ? "" : printable(function) + " ",
                        style.place(location));
  }
  return text;
}

std::string cause_text(const SmokeRecords& cause, const SmokeReport& report, const Style& style) {
  const SmokeRecord& first = *cause.front();
  return fmt::format("\n{} {}, {}\n{}{}{}  {} {}\n",
                     style.paint(Colour::red, "--- " + first.reason),
                     style.paint(Colour::bold, printable(join(hooks_of(cause), ", "))),
                     count_of(cause.size(), "call"),
                     details_of(first, style) + detail_line("under:", first.condition),
                     detail_line("input:", first.input), detail_line("result:", first.returned),
                     style.paint(Colour::dim, "replay:"), printable(report.replay_of(first)));
}

std::string change_line(const HookChange& change) {
  std::string detail = change.calls > 0 ? " in " + count_of(change.calls, "call") : "";
  if (is_one_of(change.change, {"slower", "faster"})) {
    detail = fmt::format(": p50 from {} to {}", milliseconds_text(change.old_time),
                         milliseconds_text(change.new_time));
  }
  return fmt::format("  {:8}{}{}\n", change.change, printable(change.id), detail);
}

std::string mark_of(const Summary& totals, const Style& style, bool is_ascii) {
  if (totals.failed > 0) {
    return style.paint(Colour::red, is_ascii ? "x" : "✗");
  }
  return totals.passed > 0 ? style.paint(Colour::green, is_ascii ? "+" : "✓")
                           : style.paint(Colour::yellow, is_ascii ? "-" : "↷");
}

}  // namespace

std::string smoke_table(const SmokeReport& report, const Style& style, bool is_ascii) {
  const std::vector<HookSummary> hooks = report.hooks();
  std::size_t width = 0;
  for (const HookSummary& hook : hooks) {
    width = std::clamp(hook.id.size(), width, k_hook_columns);
  }
  constexpr std::string_view k_row = "{:{}} {:>6} {:>6} {:>7} {:>9} {:>9} {:>9}";
  std::string text = fmt::format(
      "{} {} in {}\n\n  {}\n", style.paint(Colour::bold, printable(report.extension_id)),
      printable(report.version), printable(report.host),
      style.paint(Colour::dim, fmt::format(k_row, "hook", width, "passed", "failed", "skipped",
                                           "p50", "p95", "p99")));
  for (const HookSummary& hook : hooks) {
    const auto skipped = std::ranges::find(hook.records, Verdict::skipped, &SmokeRecord::verdict);
    const std::string why =
        skipped == hook.records.end() ? "" : "  " + printable((*skipped)->message);
    text += fmt::format(
        "{} {}{}\n", mark_of(hook.totals, style, is_ascii),
        fmt::format(k_row, printable(hook.id), width, hook.totals.passed, hook.totals.failed,
                    hook.totals.skipped, milliseconds_text(hook.percentile(50)),
                    milliseconds_text(hook.percentile(95)), milliseconds_text(hook.percentile(99))),
        why.empty() ? "" : style.paint(Colour::dim, why));
  }
  return text;
}

std::string smoke_findings(const SmokeReport& report, const SmokeReport* earlier,
                           const Style& style) {
  std::string text;
  for (const SmokeRecords& cause : by_cause(report.failures())) {
    text += cause_text(cause, report, style);
  }
  if (earlier != nullptr) {
    const std::vector<HookChange> changes = changes_between(*earlier, report);
    text += changes.empty() ? "\nNothing has changed since the earlier report.\n"
                            : "\nSince the earlier report:\n";
    for (const HookChange& change : changes) {
      text += change_line(change);
    }
  }
  return fmt::format("{}\n{} in {}\n", text, totals_of(report.totals(), style),
                     format_duration(report.duration));
}

bool is_smoke_text(std::string_view text) {
  static const Regex totals(R"((^|\n)\r?\n\d+ passed, \d+ failed(, \d+ \w+)* in [\d.hms ]+\s*$)");
  return totals.found_in(text);
}

std::string smoke_record_text(const SmokeRecord& record, const Style& style) {
  const std::string_view unless_failed = record.verdict == Verdict::passed ? "pass" : "skip";
  return fmt::format(
      "{} {}  {}\n{}{}",
      style.paint(colour_of(record.verdict),
                  is_bad(record.verdict) ? record.reason : unless_failed),
      record.hook.empty() ? "between calls, which has ended the extension" : printable(record.hook),
      style.paint(Colour::dim, milliseconds_text(in_milliseconds(record.duration))),
      details_of(record, style), detail_line("result:", record.returned));
}

}  // namespace assay
