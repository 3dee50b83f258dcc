#include "cli/run_reports.hpp"

namespace assay::cli {
namespace {

TextReport::Detail detail_for(const Arguments& arguments) {
  if (arguments.verbose) {
    return TextReport::Detail::output;
  }
  return arguments.quiet ? TextReport::Detail::failures : TextReport::Detail::results;
}

bool is_for_benchstat(const Arguments& arguments) {
  return arguments.format == "benchstat";
}

}  // namespace

RunReports::RunReports(const Invocation& invocation)
    : m_invocation(invocation),
      m_text(invocation.text_report(
          is_for_benchstat(invocation.arguments) ? Stream::errors : Stream::output,
          detail_for(invocation.arguments))),
      m_json(invocation.writer(Stream::output)),
      m_benchstat(invocation.writer(Stream::output)) {
  if (is_for_benchstat(invocation.arguments)) {
    add(m_benchstat);
  }
  invocation.arguments.json ? add(m_json) : add(m_text);
}

void RunReports::on_choice(const Node& test, const Cause& cause) {
  if (m_invocation.arguments.explains) {
    tell(&RunObserver::on_choice, test, cause);
  }
}

// While a program reads the JSON, a person sees these two on standard error.
void RunReports::on_notice(std::string_view message) {
  tell(&RunObserver::on_notice, message);
  if (m_invocation.arguments.json) {
    complain(m_invocation.console, message);
  }
}

void RunReports::on_warning(std::string_view message) {
  tell(&RunObserver::on_warning, message);
  if (m_invocation.arguments.json) {
    m_invocation.warn(message);
  }
}

ExitCode RunReports::conclude(const RunOutcome& outcome, bool has_projects) const {
  if (outcome.interrupted) {
    return ExitCode::interrupted;
  }
  const Summary& summary = outcome.summary;
  const bool has_mismatch =
      !outcome.unmatched.empty() || (summary.total() == 0 && !outcome.has_spared);
  if (has_mismatch) {
    m_invocation.explain_no_match(outcome.unmatched, has_projects, outcome.absence);
  } else if (summary.total() == 0 && !m_invocation.arguments.json) {
    m_invocation.console.write(Stream::output, "No test is affected.\n");
  }
  if (outcome.breach) {
    complain(m_invocation.console, *outcome.breach);
  }
  if (summary.failed + summary.errored > 0 || outcome.breach) {
    return ExitCode::failed;
  }
  return has_mismatch ? ExitCode::no_match : ExitCode::passed;
}

}  // namespace assay::cli
