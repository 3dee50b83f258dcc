#include "base/fs/output_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "cli/commands.hpp"
#include "smoke/commands/package.hpp"
#include "smoke/report/envelope.hpp"
#include "smoke/report/text.hpp"
#include "smoke/settings.hpp"

namespace assay::cli {
namespace {

constexpr std::size_t k_usual_log_lines = 100;

/// Hundreds of calls can log hundreds of lines each.
ByteSink log_sink(const Invocation& invocation) {
  return [&invocation, count = std::size_t{0}](std::string_view lines) mutable {
    const Arguments& arguments = invocation.arguments;
    if (!arguments.quiet && (arguments.verbose || ++count <= k_usual_log_lines + 1)) {
      const std::string text = printable_block(lines);
      count > k_usual_log_lines
          ? complain(invocation.console, "the extension logs more: -v shows it all")
          : invocation.console.write(Stream::errors,
                                     arguments.smoke.is_ascii ? as_ascii(text) : text);
    }
  };
}

Result<std::optional<SmokeReport>> earlier_report(const Invocation& invocation) {
  const std::optional<std::string>& file = invocation.arguments.smoke.against;
  if (!file) {
    return std::nullopt;
  }
  const Result<std::string> text = read_text(join_path(invocation.workspace.root(), *file));
  const Result<SmokeReport> report = text.and_then(read_envelope);
  if (!report) {
    return fail("--against: {} is no report of `assay smoke --json`: {}", *file,
                report.error().message);
  }
  return *report;
}

Result<std::optional<OutputFile>> claim_output(const Invocation& invocation) {
  const SmokeArguments& arguments = invocation.arguments.smoke;
  if (!arguments.output) {
    return std::nullopt;
  }
  const auto is_envelope = [](std::string_view text) {
    return !read_envelope(without_bom(text)).value_or(SmokeReport()).extension_id.empty() ||
           text.starts_with(R"({"schemaVersion":1,"extensionId":)");
  };
  const OutputFormat format = invocation.arguments.json
                                  ? OutputFormat{"a report of `assay smoke --json`", is_envelope}
                                  : OutputFormat{"a report of `assay smoke`", is_smoke_text};
  return OutputFile::claim("--output", invocation.workspace.root(), *arguments.output, format,
                           smoke_inputs(invocation));
}

std::string report_text(const Invocation& invocation, const SmokeReport& report,
                        const SmokeReport* earlier) {
  const Arguments& arguments = invocation.arguments;
  Style style = invocation.style(Stream::output);
  style.has_colour = style.has_colour && !arguments.smoke.output;
  const std::string text =
      arguments.json
          ? smoke_envelope(report, earlier)
          : (arguments.quiet ? "" : smoke_table(report, style, arguments.smoke.is_ascii)) +
                smoke_findings(report, earlier, style);
  return arguments.smoke.is_ascii ? as_ascii(text) : text;
}

/// Activation is always among the records, so it does not show that the others were found.
bool has_matched(const SmokeOptions& options, const SmokeReport& report) {
  const auto is_wanted = [&](const SmokeRecord& record) {
    return (options.place.empty() || record.place == options.place) &&
           (options.hooks.empty() ||
            smoke::is_among(options.hooks, record.hook, report.extension_id));
  };
  return std::ranges::any_of(report.records, is_wanted);
}

}  // namespace

Result<std::unique_ptr<SmokePackage>> open_package(const Invocation& invocation) {
  const SmokeArguments& given = invocation.arguments.smoke;
  SmokeOptions options = given.options;
  if (!options.corpus_file.empty()) {
    options.corpus_file = normal_path(join_path(invocation.workspace.root(), options.corpus_file));
  }
  const Workspace& workspace = invocation.workspace;
  return SmokePackage::open(workspace.root(),
                            workspace.config().ecosystems.find(smoke::k_settings_section)->second,
                            workspace.environment(), given.path, std::move(options));
}

Strings smoke_inputs(const Invocation& invocation) {
  const SmokeArguments& given = invocation.arguments.smoke;
  return {given.path, given.options.corpus_file, given.against.value_or("")};
}

std::string smoke_command_line(const Invocation& invocation) {
  const Arguments& arguments = invocation.arguments;
  const SmokeOptions& options = arguments.smoke.options;
  const auto as_typed = [&](const std::string& path) {
    return shorten_path(path, invocation.current);
  };
  Strings words{"assay"};
  if (arguments.folder) {
    append(words, {"-C", *arguments.folder});
  }
  words.emplace_back("smoke");
  if (const std::string path = as_typed(arguments.smoke.path); path != ".") {
    words.push_back(path);
  }
  if (!options.profile.empty()) {
    const bool is_name = smoke::AppProfile::is_built_in(options.profile);
    append(words, {"--profile", is_name ? options.profile : as_typed(options.profile)});
  }
  if (!options.corpus_file.empty()) {
    append(words, {"--corpus", as_typed(options.corpus_file)});
  }
  if (options.timeout) {
    append(words, {"--timeout", fmt::format("{:.0f}", in_milliseconds(*options.timeout))});
  }
  return shell_line(std::move(words));
}

Result<ExitCode> smoke_command(const Invocation& invocation) {
  const auto output = claim_output(invocation);
  const auto earlier = output.and_then([&](const auto&) { return earlier_report(invocation); });
  const auto package = earlier.and_then([&](const auto&) { return open_package(invocation); });
  if (!package) {
    return fail(package.error());
  }
  const smoke::Subject& subject = (*package)->subject;
  if (!subject.profile.runs_in_sandbox() && !invocation.arguments.quiet) {
    complain(invocation.console, fmt::format("starting {}, where the extension has your rights",
                                             subject.profile.title()));
  }
  for (const std::string& other : (*package)->other_profiles) {
    complain(invocation.console, fmt::format("this is for {} only: try --profile {} too",
                                             subject.profile.title(), other));
  }
  const SmokeListener listener{log_sink(invocation),
                               std::bind_front(&Invocation::warn, &invocation),
                               std::bind_front(complain, std::ref(invocation.console))};
  Cancellation cancellation;
  const InterruptWatch signals([&] { cancellation.request(); });
  Result<SmokeReport> report;
  run_loop(await_into(smoke_once(subject, listener, cancellation), report));
  if (!report || cancellation.is_requested()) {
    return report.map([](const SmokeReport&) { return ExitCode::interrupted; });
  }
  report->command = smoke_command_line(invocation);
  const std::optional<SmokeReport>& before = *earlier;
  if (before && before->extension_id != report->extension_id) {
    invocation.warn(fmt::format("the earlier report is of {}", before->extension_id));
  }
  const std::string text = report_text(invocation, *report, before ? &*before : nullptr);
  if (const std::optional<OutputFile>& file = *output; !file) {
    invocation.console.write(Stream::output, text);
  } else if (const Result<> written = file->write(text); !written) {
    return fail(written.error());
  }
  if (report->totals().failed > 0) {
    return ExitCode::failed;
  }
  if (!has_matched(subject.options, *report)) {
    complain(invocation.console,
             "no call fits --hook and --input: see `assay smoke --json` for those");
    return ExitCode::no_match;
  }
  return ExitCode::passed;
}

}  // namespace assay::cli
