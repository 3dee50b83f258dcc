#include "cli/run_reports.hpp"

#include "base/fs/paths.hpp"
#include "model/run/picking.hpp"

namespace assay::cli {
namespace {

TextReport::Detail detail_for(const Arguments& arguments) {
  if (arguments.verbose) {
    return TextReport::Detail::output;
  }
  // An import has no progress to show.
  const bool is_brief = arguments.quiet || !arguments.reports.empty();
  return is_brief ? TextReport::Detail::failures : TextReport::Detail::results;
}

bool is_for_benchstat(const Arguments& arguments) {
  return arguments.format == "benchstat";
}

/// The workspace as GitHub names files: from the top of the repository.
std::string folder_in_repository(const std::string& root, const Environment& environment) {
  const std::string folder =
      shorten_path(root, real_path(value_of(environment, "GITHUB_WORKSPACE")).value_or(root));
  return is_absolute(folder) ? "." : folder;
}

}  // namespace

RunReports::RunReports(const Invocation& invocation,
                       const std::shared_ptr<const ShardManifest>& shard)
    : m_invocation(invocation),
      m_text(invocation.text_report(
          is_for_benchstat(invocation.arguments) ? Stream::errors : Stream::output,
          detail_for(invocation.arguments))),
      m_json(invocation.writer(Stream::output), shard),
      m_benchstat(invocation.writer(Stream::output)),
      m_junit(shard) {
  const Arguments& arguments = invocation.arguments;
  if (is_for_benchstat(arguments)) {
    add(m_benchstat);
  }
  arguments.json ? add(m_json) : add(m_text);
  if (arguments.junit) {
    add(m_junit);
  }
  // GitHub reads both streams.
  if (const Environment environment = own_environment();
      value_of(environment, "GITHUB_ACTIONS") == "true") {
    const bool is_output_taken = arguments.json || is_for_benchstat(arguments);
    add(m_annotations.emplace(
        folder_in_repository(invocation.workspace.root(), environment), random_token(),
        invocation.writer(is_output_taken ? Stream::errors : Stream::output)));
  }
}

void RunReports::expect(const LoadedRun& loaded) {
  const Arguments& arguments = m_invocation.arguments;
  if (arguments.json || arguments.purpose != Purpose::test) {
    return;
  }
  std::size_t tests = 0;
  std::size_t nodes = 0;
  std::size_t projects = 0;
  for (const LoadedProject& each : loaded.projects) {
    const auto picks = runnable(select(loaded.selection, *each.tree, each.project.name).nodes);
    for (const Pick& pick : picks) {
      for_each_node(*pick.node, [&](const Node& node) { nodes += node.children.empty() ? 1 : 0; });
    }
    tests += picks.size();
    projects += picks.empty() ? 0 : 1;
  }
  // The rounds of a repeated run would each print the same.
  const bool is_once = !arguments.run.repetition;
  m_text.expect(arguments.run.affected ? 0 : nodes,
                is_once && tests == 1 && arguments.has_selection(),
                is_once && (projects == 1 || arguments.run.jobs == 1));
}

Result<> RunReports::claim_files() {
  constexpr std::size_t k_telling_size = std::size_t{1} << 20;
  const Arguments& arguments = m_invocation.arguments;
  if (!arguments.junit) {
    return {};
  }
  Strings inputs = arguments.reports;
  if (arguments.timings) {
    inputs.push_back(*arguments.timings);
  }
  std::ranges::replace(inputs, "-", "/dev/stdin");
  // In `assay import --junit *.xml`, the first of the reports has become the output.
  const OutputFormat format =
      arguments.reports.empty()
          ? OutputFormat{"a JUnit report", JUnitReport::is_one, k_telling_size}
          : OutputFormat{"a JUnit report that assay wrote", JUnitReport::is_own, k_telling_size};
  return OutputFile::claim("--junit", m_invocation.workspace.root(), *arguments.junit, format,
                           inputs)
      .map([&](OutputFile file) { m_junit_file = std::move(file); });
}

Result<> RunReports::write_files() const {
  if (!m_junit_file) {
    return {};
  }
  // The console may still have lines for these streams.
  if (const auto number = m_junit_file->descriptor(); number && (*number == 1 || *number == 2)) {
    m_invocation.console.write(static_cast<Stream>(*number), m_junit.xml());
    return {};
  }
  return m_junit_file->write(m_junit.xml());
}

void RunReports::on_choice(const Node& test, const AffectedReason& cause) {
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

ExitCode RunReports::conclude(const RunOutcome& outcome) const {
  if (outcome.interrupted) {
    return ExitCode::interrupted;
  }
  const Summary& summary = outcome.summary;
  if (outcome.has_mismatch()) {
    m_invocation.explain_no_match(outcome.unmatched, outcome.has_projects, outcome.absence);
  } else if (summary.total() == 0 && !m_invocation.arguments.json) {
    m_invocation.console.write(Stream::output, m_invocation.arguments.shard
                                                   ? "No test falls to this shard.\n"
                                                   : "No test is affected.\n");
  }
  m_invocation.name_left_out(summary.left_out);
  if (outcome.breach) {
    complain(m_invocation.console, *outcome.breach);
  }
  if (summary.failed + summary.errored > 0 || outcome.breach) {
    return ExitCode::failed;
  }
  return outcome.has_mismatch() ? ExitCode::no_match : ExitCode::passed;
}

}  // namespace assay::cli
