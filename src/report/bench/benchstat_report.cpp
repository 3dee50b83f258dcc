#include "report/bench/benchstat_report.hpp"

#include "base/text/unicode.hpp"
#include "model/bench/measurement.hpp"

namespace assay {
namespace {

std::string as_one_field(std::string_view text) {
  return replace_all(printable(text), " ", "_");
}

}  // namespace

void BenchstatReport::on_result(const Node& /*node*/, const TestResult& result, bool /*counted*/) {
  if (!result.measurement) {
    return;
  }
  const Measurement& measurement = *result.measurement;
  const std::string heading =
      fmt::format("goos: {}\ngoarch: {}\npkg: {}\n", measurement.platform.os,
                  printable(measurement.platform.architecture), printable(measurement.package));
  std::string text = std::exchange(m_heading, heading) == heading ? "" : heading;
  std::string_view name = measurement.name;
  consume(name, "Benchmark");
  for (Sample sample : measurement.samples) {
    text += fmt::format("Benchmark{}\t{}", as_one_field(capitalised(name)), sample.iterations);
    if (const auto time = sample.values.extract(std::string(k_time_unit))) {
      text += fmt::format("\t{} {}", time.mapped(), k_time_unit);
    }
    for (const auto& [unit, value] : sample.values) {
      text += fmt::format("\t{} {}", value, as_one_field(unit));
    }
    text += '\n';
  }
  m_write(text);
}

}  // namespace assay
