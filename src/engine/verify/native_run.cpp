#include "engine/verify/native_run.hpp"

#include "base/fs/paths.hpp"
#include "base/process/process.hpp"
#include "base/text/unicode.hpp"

namespace assay {
namespace {

constexpr std::size_t k_kept_output = std::size_t{4} << 10;
constexpr int k_killed = 128;

Task<Result<Exit>> run_step(const Command& step, OutputSinks sinks, Cancellation& cancellation) {
  const auto process = Process::start(step, std::move(sinks));
  if (!process) {
    co_return fail(process.error());
  }
  const Cancellation::Watch watch(cancellation, [&] { (*process)->stop(); });
  Result<Exit> exit = co_await (*process)->wait();
  co_await (*process)->finish();
  co_return exit;
}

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

Result<> add_reports(const Strings& texts, NativeOutcome& outcome) {
  CommandComparison& account = outcome.account;
  for (const std::string& text : texts) {
    Result<ImportedRun> report = read_report(text);
    if (report) {
      account.named_tests = account.named_tests.value_or(0) +
                            std::ranges::count(report->tests, Kind::test, &ReportedTest::kind);
      outcome.reports.push_back(std::move(*report));
    } else if (account.exit_code == 0) {
      // One that has failed may have stopped in the middle of its report.
      return fail("the report of `{}` cannot be read, at {}", account.command,
                  report.error().message);
    }
  }
  return {};
}

}  // namespace

Task<Result<NativeOutcome>> run_native_tests(const NativeTests& tests, const std::string& root,
                                             Cancellation& cancellation) {
  NativeOutcome outcome;
  CommandComparison& account = outcome.account;
  Excerpt output(k_kept_output);
  std::string printed;
  const auto start = Clock::now();
  for (const Command& step : tests.steps) {
    OutputSinks sinks{.output = std::bind_front(&Excerpt::append, &output)};
    if (tests.prints_report) {
      sinks.errors = std::exchange(sinks.output, [&](std::string_view bytes) { printed += bytes; });
    }
    const Result<Exit> exit = co_await run_step(step, std::move(sinks), cancellation);
    if (!exit) {
      co_return fail(exit.error());
    }
    account.command = shell_line(step.arguments);
    account.folder = shorten_path(step.folder, root);
    account.exit_code = exit->signal == 0 ? exit->code : k_killed + exit->signal;
    if (!exit->ok() || cancellation.is_requested()) {
      break;
    }
  }
  account.duration = Clock::now() - start;
  account.output = output.text();
  if (account.exit_code != 0 && (tests.prints_report || !tests.report_folder.empty())) {
    account.named_tests = 0;
  }
  const Result<Strings> texts =
      tests.prints_report ? Strings{std::move(printed)} : take_reports_in(tests.report_folder);
  co_return texts.and_then([&](const Strings& all) { return add_reports(all, outcome); }).map([&] {
    return std::move(outcome);
  });
}

}  // namespace assay
