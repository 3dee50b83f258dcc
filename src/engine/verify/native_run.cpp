#include "engine/verify/native_run.hpp"

#include "base/fs/paths.hpp"
#include "base/process/process.hpp"
#include "base/text/unicode.hpp"

namespace assay {
namespace {

constexpr std::size_t k_kept_output = std::size_t{4} << 10;

/// A folder's reports go with the reading, so that another run starts without any.
Result<Strings> take_reports_in(const std::string& folder) {
  Strings texts;
  for (const FolderEntry& entry :
       folder.empty() ? std::vector<FolderEntry>() : list_folder(folder)) {
    if (entry.type == FileType::file) {
      Result<std::string> text = read_file(join_path(folder, entry.name));
      if (!text) {
        return fail(text.error());
      }
      texts.push_back(std::move(*text));
    }
    remove_all(join_path(folder, entry.name));
  }
  return texts;
}

void add_report(const std::string& text, NativeOutcome& outcome) {
  CommandComparison& account = outcome.account;
  Result<ImportedRun> report = read_report(text);
  if (!report) {
    account.report_error = report.error().message;
    return;
  }
  account.named_tests = account.named_tests.value_or(0) +
                        std::ranges::count(report->tests, Kind::test, &ReportedTest::kind);
  for (const ReportedTest& test : report->tests) {
    if (test.kind == Kind::group && is_bad(test.result.verdict)) {
      account.output += excerpt_of(test.result.message, k_kept_output) + "\n";
    }
  }
  outcome.reports.push_back(std::move(*report));
}

}  // namespace

Task<Result<NativeOutcome>> run_native_tests(const NativeTests& tests, const std::string& root,
                                             Cancellation& cancellation) {
  NativeOutcome outcome;
  CommandComparison& account = outcome.account;
  Excerpt output(k_kept_output);
  std::string printed;
  const auto start = Clock::now();
  for (Command step : tests.steps) {
    // So that it removes its temporary files.
    step.takes_interrupt = true;
    OutputSinks sinks{.output = std::bind_front(&Excerpt::append, &output)};
    if (tests.prints_report) {
      sinks.errors = std::exchange(sinks.output, [&](std::string_view bytes) { printed += bytes; });
    }
    const auto process = Process::start(step, std::move(sinks));
    if (!process) {
      co_return fail(process.error());
    }
    const Result<Exit> exit = co_await (*process)->run_until(cancellation);
    if (!exit) {
      co_return fail(exit.error());
    }
    account.command = shell_line(step.arguments);
    account.folder = shorten_path(step.folder, root);
    account.exit_code = exit->shell_code();
    if (!exit->ok() || cancellation.is_requested()) {
      break;
    }
  }
  account.duration = Clock::now() - start;
  account.output = output.text();
  const Result<Strings> texts =
      tests.prints_report ? Strings{std::move(printed)} : take_reports_in(tests.report_folder);
  if (!texts) {
    co_return fail(texts.error());
  }
  for (const std::string& text : *texts) {
    add_report(text, outcome);
  }
  if (!account.report_error.empty()) {
    account.named_tests.reset();
  }
  co_return outcome;
}

}  // namespace assay
