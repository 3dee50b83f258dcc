#include "cli/commands.hpp"
#include "cli/run_reports.hpp"
#include "engine/ci/importing.hpp"

namespace assay::cli {
namespace {

/// A file that is named twice, as by two patterns, is read once.
Result<std::vector<ReportFile>> read_named_reports(const Invocation& invocation) {
  std::vector<ReportFile> files;
  for (const std::string& name : invocation.arguments.reports) {
    Result<ReportFile> file = read_report_file(invocation.workspace, name);
    if (!file) {
      return fail(file.error());
    }
    if (std::ranges::count(files, file->path, &ReportFile::path) == 0) {
      files.push_back(std::move(*file));
    }
  }
  return files;
}

}  // namespace

Result<ExitCode> import_command(const Invocation& invocation) {
  RunReports reports(invocation);
  const Result<ImportOutcome> outcome =
      reports.claim_files()
          .and_then([&] { return read_named_reports(invocation); })
          .and_then([&](std::vector<ReportFile> files) {
            return import_reports(invocation.workspace, std::move(files),
                                  invocation.arguments.is_partial, reports);
          });
  if (!outcome) {
    return fail("nothing is imported: {}", outcome.error().message);
  }
  if (const Result<> written = reports.write_files(); !written) {
    return fail(written.error());
  }
  for (const std::string& shard : outcome->unfinished) {
    complain(invocation.console, fmt::format("shard {} was stopped before its end", shard));
  }
  if (outcome->summary.failed + outcome->summary.errored > 0 || !outcome->unfinished.empty()) {
    return ExitCode::failed;
  }
  if (outcome->has_mismatch) {
    complain(invocation.console,
             "the shards' selection, or a part of it, matched no test: see what they printed");
    return ExitCode::no_match;
  }
  if (!outcome->has_found_any) {
    complain(invocation.console, "there is no result to import, and no coverage of a file here");
    return ExitCode::no_match;
  }
  return ExitCode::passed;
}

}  // namespace assay::cli
