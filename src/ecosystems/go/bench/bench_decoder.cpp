#include "ecosystems/go/bench/bench_decoder.hpp"

#include "base/quantities.hpp"
#include "base/text/line_cutter.hpp"
#include "base/text/regex.hpp"

namespace assay::go {
namespace {

constexpr char k_frame_start = '\x16';
/// Of a longer line, only the end can be a report.
constexpr std::size_t k_max_unread = std::size_t{1} << 20;

/// `rest` follows the name. Go adds `-N` for GOMAXPROCS, unless that is 1.
std::optional<Sample> sample_in(std::string_view rest) {
  static const Regex report(R"(^(?:-\d+)? *\t *(\d+)((?:\t *\S+ \S+)*)\n$)");
  const auto groups = report.find(rest);
  if (!groups) {
    return std::nullopt;
  }
  Sample sample{reported_count(parse_real(groups->at(1)).value_or(0))};
  for (std::string_view pair : split(groups->at(2), '\t')) {
    pair = trim(pair);
    if (const auto value = parse_real(pair.substr(0, pair.find(' ')))) {
      sample.values.emplace(pair.substr(pair.find(' ') + 1), *value);
    }
  }
  return sample;
}

/// A benchmark that fails after its first round is named with the `-N`.
std::string_view without_processors(std::string_view name, std::string_view started) {
  std::string_view rest = name;
  return consume(rest, started) && consume(rest, "-") && parse_int(rest) ? started : name;
}

}  // namespace

void BenchDecoder::feed(std::string_view bytes) {
  cut_lines(
      m_unread, bytes, 2 * k_max_unread, std::bind_front(&BenchDecoder::take_line, this), [this] {
        m_emit({BenchEvent::Type::output, std::string_view(m_unread).substr(0, k_max_unread)});
        m_unread.erase(0, k_max_unread);
      });
}

void BenchDecoder::finish() {
  take_text(std::exchange(m_unread, {}));
}

void BenchDecoder::take_line(std::string_view line) {
  const auto start = std::min(line.rfind(k_frame_start), line.size());
  take_text(line.substr(0, start));
  if (start < line.size() && !take_frame(trim(line.substr(start + 1)))) {
    take_text(line.substr(start));
  }
}

void BenchDecoder::take_text(std::string_view line) {
  if (const auto start = m_name.empty() ? std::string_view::npos : line.rfind(m_name);
      start != std::string_view::npos) {
    const std::string_view rest = line.substr(start + m_name.size());
    auto sample = sample_in(rest);
    // Go also prints the bare name as it starts.
    line = line.substr(0, sample || (start == 0 && rest == "\n") ? start : line.size());
    m_sample = sample ? std::move(sample) : std::move(m_sample);
  }
  static const Regex heading(R"(^(goos|goarch|pkg|cpu): )");
  if (!line.empty() && !(m_name.empty() && heading.found_in(line))) {
    m_emit({BenchEvent::Type::output, line});
  }
}

bool BenchDecoder::take_frame(std::string_view frame) {
  if (frame == "PASS" || frame == "FAIL") {
    m_conclusion = frame == "PASS" ? Verdict::passed : Verdict::failed;
  } else if (consume(frame, "=== RUN   ")) {
    m_sample.reset();
    m_name = frame.starts_with("Benchmark") ? frame : "";
    m_emit({BenchEvent::Type::started, frame});
  } else if (frame == "=== NAME") {
    if (const auto sample = std::exchange(m_sample, std::nullopt)) {
      m_emit({BenchEvent::Type::measured, m_name, *sample});
    }
  } else if (const bool fails = consume(frame, "--- FAIL: ");
             fails || consume(frame, "--- SKIP: ")) {
    m_sample.reset();
    m_emit({.type = BenchEvent::Type::ended,
            .text = without_processors(frame.substr(0, frame.find(' ')), m_name),
            .verdict = fails ? Verdict::failed : Verdict::skipped});
  } else {
    return frame.starts_with("=== ") || frame.starts_with("--- ");
  }
  return true;
}

}  // namespace assay::go
