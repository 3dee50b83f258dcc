#include "ecosystems/go/fuzz/fuzz_log.hpp"

#include "base/quantities.hpp"
#include "base/text/line_cutter.hpp"
#include "base/text/regex.hpp"

namespace assay::go {
namespace {

constexpr std::size_t k_max_fuzz_line = std::size_t{1} << 20;

std::uint64_t count_in(std::string_view digits) {
  return reported_count(parse_real(digits).value_or(0));
}

}  // namespace

void FuzzLog::feed(std::string_view bytes) {
  cut_lines(m_unread, bytes, k_max_fuzz_line,
            [this](std::string_view line) { take_line(line.substr(0, line.find('\n'))); });
}

bool FuzzLog::take_news(std::string_view line) {
  static const Regex progress(R"(fuzz: elapsed: \S+ execs: (\d+) \((\d+)/sec\))");
  static const Regex ending(R"(^\x16?--- (PASS|FAIL|SKIP): \S+ \()");
  static const Regex chatter(
      R"(^(\x16|fuzz: |warning: starting with empty|new crasher: |(PASS|FAIL)$|)"
      R"(    (Failing input written to |To re-run:$|go test -run=)))");
  if (const auto counts = progress.find(line)) {
    m_on_progress({count_in(counts->at(1)), count_in(counts->at(2))});
  } else if (const auto word = ending.find(line)) {
    const Verdict unless_failed = word->at(1) == "PASS" ? Verdict::passed : Verdict::skipped;
    m_verdict = word->at(1) == "FAIL" ? Verdict::failed : unless_failed;
  } else if (consume(line, "failure while testing seed corpus entry: ")) {
    m_failed_seed = line.substr(line.find('/') + 1);
  } else if (line.starts_with("    --- FAIL: ")) {
    m_is_in_worker = true;
  } else {
    return chatter.found_in(line);
  }
  return true;
}

void FuzzLog::take_line(std::string_view line) {
  consume(line, fmt::format("[{}] ", m_function));
  if (trim(line).empty() || take_news(line)) {
    return;
  }
  // A worker reports its panic as a log line of the testing package's.
  static const Regex panic(R"(^ +\S*testing\.go:\d+: (panic: .*))");
  if (const auto cause = panic.find(line)) {
    m_is_in_stack = true;
    m_output.append(fmt::format("{}\n", cause->at(1)));
    return;
  }
  consume(line, m_is_in_stack ? "            " : "");
  consume(line, m_is_in_worker && !m_is_in_stack ? "    " : "");
  m_output.append(fmt::format("{}{}\n", line.starts_with("goroutine ") ? "\n" : "", line));
}

}  // namespace assay::go
