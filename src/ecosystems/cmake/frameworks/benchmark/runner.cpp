#include "ecosystems/cmake/frameworks/benchmark/runner.hpp"

#include <algorithm>

#include "ecosystems/cmake/frameworks/benchmark/report.hpp"

namespace assay::cmake {
namespace {

/// The library takes POSIX's extended expressions, in which other escapes are errors.
std::string benchmark_filter(std::string_view name) {
  std::string filter = "--benchmark_filter=^";
  for (const char c : name) {
    filter.append(contains(R"(.[\()*+?{|^$)", {&c, 1}) ? "\\" : "").push_back(c);
  }
  return filter + "$";
}

}  // namespace

Task<std::optional<TestResult>> BenchmarkRunner::measure(const Node& benchmark, Attempt& attempt,
                                                         Ending& ending) {
  const std::string report_file = m_services.scratch_path("benchmark.json");
  Launch launch{.command = m_command,
                .on_output = [&](std::string_view bytes) { attempt.output(&benchmark, bytes); }};
  append(launch.command.arguments,
         {benchmark_filter(benchmark.handle), "--benchmark_out=" + report_file,
          "--benchmark_out_format=json"});
  ending.exit = co_await attempt.execute(launch);
  BenchmarkReport report =
      read_benchmark_report(read_file(report_file).value_or(""), benchmark.handle);
  if (!ending.exit || (!ending.exit->ok() && report.verdict != Verdict::failed)) {
    co_return std::nullopt;
  }
  TestResult result{.verdict = report.verdict,
                    .reason = report.verdict == Verdict::errored ? Reason::not_run : Reason::none,
                    .message = std::move(report.message)};
  if (result.verdict == Verdict::passed) {
    Measurement measurement{
        .package = benchmark.root().label + "/" + top_level_test(benchmark).parent->label,
        .name = benchmark.handle,
        .samples = {std::move(report.sample)}};
    result.measurement = std::make_shared<const Measurement>(std::move(measurement));
  }
  co_return result;
}

Task<Ending> BenchmarkRunner::run(const Batch& batch, Attempt& attempt) {
  const Node& family = top_level_test(*batch.tests.front());
  const bool is_whole = batch.tests.front() == &family;
  const Nodes members =
      is_whole ? Nodes(family.children.begin(), family.children.end()) : batch.tests;
  Ending ending;
  attempt.started(family);
  for (const Node* member : members) {
    if (std::ranges::count(batch.fatal, member) > 0) {
      continue;
    }
    attempt.started(*member);
    const std::optional<TestResult> result = co_await measure(*member, attempt, ending);
    if (!result) {
      co_return ending;
    }
    attempt.ended(*member, *result);
  }
  std::optional<TestResult> own = TestResult{.verdict = Verdict::passed};
  if (is_whole && !family.handle.empty()) {
    own = co_await measure(family, attempt, ending);
  }
  if (own) {
    attempt.ended(family, *own);
    ending.orderly = true;
  }
  co_return ending;
}

}  // namespace assay::cmake
