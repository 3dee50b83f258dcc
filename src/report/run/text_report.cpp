#include "report/run/text_report.hpp"

#include "base/text/unicode.hpp"
#include "report/bench/measurement_text.hpp"
#include "report/coverage/table.hpp"
#include "report/flaky/flaky_report.hpp"

namespace assay {
namespace {

constexpr std::size_t k_note_columns = 100;
/// A run of more tests is large. So is one that turns out to have twice as many results.
constexpr std::size_t k_most_listed = 50;

std::string measurement_note(const Measurement& measurement, const Style& style) {
  std::string note = "  " + numbers_text(measurement.samples);
  if (const std::optional<Delta>& delta = measurement.delta) {
    const Colour change = delta->percent > 0 ? Colour::red : Colour::green;
    note += "  " + style.paint(delta->is_significant() ? change : Colour::dim, delta_text(*delta));
  }
  if (const std::optional<Profile>& profile = measurement.profile) {
    note += "\n        to see its profile: " + printable(shell_line(profile->viewer.arguments));
  }
  return note;
}

std::string result_line(const Node& node, const TestResult& result, const Style& style) {
  std::string note;
  if (result.reason != Reason::build && result.reason != Reason::not_run) {
    note = format_duration(result.duration);
  }
  if (result.search) {
    note += ", " + search_text(*result.search);
  }
  if (result.repeats) {
    const FailureRate& rate = result.repeats->rate;
    note += ", " + (rate.failures == 0 ? count_of(rate.runs, "run") : "failed in " + rate.text());
  }
  if (!result.quarantine.empty()) {
    note += fmt::format("{}in quarantine: {}", note.empty() ? "" : ", ",
                        fit_columns(printable(result.quarantine), k_note_columns));
  }
  if ((result.verdict == Verdict::skipped || result.flaky) && !result.message.empty()) {
    note += ": " + fit_columns(printable(split(result.message, '\n').front()), k_note_columns);
  }
  const bool is_excused = is_bad(result.verdict) && !result.fails_run();
  note = note.empty() ? "" : style.paint(Colour::dim, "  " + note);
  return fmt::format(
      "{} {}{}\n",
      style.paint(result.flaky || is_excused ? Colour::yellow : colour_of(result.verdict),
                  fmt::format("{:<7}", label_of(result))),
      title_of(node), result.measurement ? measurement_note(*result.measurement, style) : note);
}

}  // namespace

TextReport::TextReport(Options options, ByteSink write, ByteSink warn)
    : m_options(std::move(options)),
      m_write(std::move(write)),
      m_warn(std::move(warn)),
      m_panel(m_options.style),
      m_failures(m_options.style, m_options.workspace),
      m_echo(m_options.style),
      m_overview(m_options.style) {}

void TextReport::expect(std::size_t tests, bool is_one_test, bool is_one_process) {
  m_is_condensed = may_condense() && tests > k_most_listed;
  m_echoes = m_options.detail == Detail::output
                 ? is_one_test || is_one_process
                 : is_one_test && m_options.detail == Detail::results;
}

void TextReport::on_choice(const Node& test, const AffectedReason& cause) {
  show(fmt::format("{} {}: {}\n", m_options.style.paint(Colour::dim, "WHY    "), title_of(test),
                   printable(cause.message())));
}

void TextReport::on_coverage(const CoverageReport& report) {
  m_coverage = coverage_as_text(report, m_options.style);
}

void TextReport::on_busy(const Node& node, std::string_view step) {
  if (m_options.is_live) {
    m_panel.begin(node, step, active_now());
  }
}

void TextReport::on_tick() {
  if (!m_options.is_live) {
    return;
  }
  const auto now = active_now();
  const std::string headline =
      fmt::format("{}  {}", totals_of(m_so_far, Style()), format_duration(now - m_start));
  std::string frame = erase_panel() + std::exchange(m_waiting, {});
  m_write(frame += m_panel.draw(headline, now, terminal_size()));
  m_has_panel = true;
}

void TextReport::show(const std::string& lines) {
  if (m_has_panel) {
    m_waiting += lines;
  } else {
    m_write(m_echo.pause() + lines);
  }
}

/// After Ctrl-Z the shell has written below the panel, so that one stays.
std::string TextReport::erase_panel() {
  const std::string codes = m_panel.erase();
  const Duration suspended = time_suspended();
  return std::exchange(m_suspended_before_panel, suspended) == suspended ? codes : "";
}

void TextReport::clear_panel() {
  if (std::exchange(m_has_panel, false)) {
    m_write(erase_panel() + std::exchange(m_waiting, {}));
  }
}

void TextReport::take_cancellation(const Node& node, const TestResult& result, bool counted) {
  m_cancelled += counted ? 1 : 0;
  m_cancellation = result.message;
  if (!trim(result.output).empty() && !m_echo.has_shown(node) && !m_options.is_debugging) {
    m_failures.add(node, result);
  }
}

void TextReport::on_result(const Node& node, const TestResult& result, bool counted) {
  if (counted) {
    m_so_far.add(result);
    m_overview.add(node, result);
    m_is_condensed = m_is_condensed || (may_condense() && m_so_far.total() > 2 * k_most_listed);
  }
  if (result.cancelled && is_bad(result.verdict)) {
    take_cancellation(node, result, counted);
    return;
  }
  // A parent is only worth a line for what its children do not show.
  const auto has_evidence = [](const TestResult& attempt) {
    return is_bad(attempt.verdict) && (!attempt.message.empty() || !trim(attempt.output).empty());
  };
  const bool is_failure =
      (counted && (is_bad(result.verdict) || !result.earlier_failures.empty())) ||
      has_evidence(result) || std::ranges::any_of(result.earlier_failures, has_evidence);
  const bool shows_output = m_options.detail == Detail::output && !is_bad(result.verdict) &&
                            !result.output.empty() && !m_echo.has_shown(node);
  const bool lists_all = m_options.detail != Detail::failures && !m_is_condensed;
  if (is_failure) {
    m_failures.add(node, result);
  }
  if (is_failure || shows_output ||
      ((counted || result.measurement) && (result.flaky || lists_all))) {
    show(result_line(node, result, m_options.style) +
         (shows_output ? m_failures.block(result.output) : ""));
  }
}

void TextReport::on_progress(const Node& fuzz_target, const FuzzProgress& search) {
  if (m_options.is_live) {
    m_panel.describe(fuzz_target, search_text(search) + " in");
  } else if (m_options.detail != Detail::failures) {
    show(fmt::format("{} {}  {}\n", m_options.style.paint(Colour::dim, "FUZZ   "),
                     title_of(fuzz_target), search_text(search)));
  }
}

void TextReport::on_host(const Node& group, const EditorVersion& host) {
  const std::string instead =
      host.asked.empty() ? "" : ", not the " + host.asked + " that was asked for";
  show(fmt::format("{} {} runs in {}\n", m_options.style.paint(Colour::dim, "HOST   "),
                   title_of(group), printable(host.title() + instead)));
}

void TextReport::on_output(const Node* test, std::string_view bytes) {
  if (m_options.is_debugging) {
    show(printable_block(bytes));
  } else if (const std::string text =
                 m_echoes ? m_echo.take(test, m_failures.with_short_paths(bytes)) : "";
             !text.empty()) {
    // The panel would draw over a line that has not ended.
    clear_panel();
    m_options.is_live = false;
    m_write(text);
  }
}

void TextReport::on_stray_output(const Node& group, std::string_view text, bool has_failure) {
  if (m_echoes || m_options.is_debugging) {
    return;
  }
  if (m_options.detail == Detail::output) {
    show(fmt::format("{} {}, outside its tests\n{}", m_options.style.paint(Colour::dim, "OUTPUT "),
                     title_of(group), m_failures.block(text)));
  } else if (has_failure) {
    m_failures.add_stray_output(group, text);
  }
}

void TextReport::on_project_end(const Node& root) {
  if (m_is_condensed) {
    show(m_overview.take_line(root));
  }
}

void TextReport::on_diagnosis(const Diagnosis& diagnosis) {
  show(diagnosis_as_text(diagnosis, m_failures, m_options.style));
}

void TextReport::on_notice(std::string_view message) {
  show(printable_block(message) + "\n");
}

void TextReport::on_warning(std::string_view message) {
  clear_panel();
  m_write(m_echo.pause());
  m_warn(message);
}

void TextReport::on_summary(const Summary& summary) {
  clear_panel();
  if (summary.total() == 0) {
    m_write(m_coverage);
    return;
  }
  std::string text = m_echo.pause() + (m_is_condensed ? m_overview.take_other_lines() : "");
  text += (m_coverage.empty() ? "" : "\n") + m_coverage + m_failures.text();
  text += (m_is_condensed ? m_overview.slowest() : "") + "\n";
  if (summary.seed) {
    text += fmt::format("The tests were shuffled. To replay this order, add --seed {}\n",
                        *summary.seed);
  }
  if (m_cancelled > 0) {
    text += fmt::format("{} did not finish: {}\n", count_of(m_cancelled, "test"), m_cancellation);
  }
  m_write(fmt::format("{}{} in {}\n", text, totals_of(summary, m_options.style),
                      format_duration(summary.duration)));
}

}  // namespace assay
