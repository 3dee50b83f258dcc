#include "ecosystems/cmake/frameworks/benchmark/report.hpp"

#include "base/quantities.hpp"
#include "base/text/json.hpp"

namespace assay::cmake {
namespace {

/// The library writes these bare, though JSON has no such numbers.
std::string without_non_numbers(std::string_view json) {
  std::string text;
  for (const std::string_view line : split_lines(json)) {
    const std::string_view body = line.substr(0, line.size() - (line.ends_with(',') ? 1 : 0));
    const std::size_t start = body.rfind(' ') + 1;
    const bool is_bare = is_one_of(body.substr(start), {"NaN", "-NaN", "Infinity", "-Infinity"});
    text.append(body.substr(0, is_bare ? start : body.size()))
        .append(is_bare ? "null" : "")
        .append(line.substr(body.size()));
  }
  return text;
}

Sample sample_of_run(const Json& run) {
  static const std::map<std::string, double> nanoseconds{
      {"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const auto unit = nanoseconds.find(run["time_unit"].text());
  const double scale = unit == nanoseconds.end() ? 1 : unit->second;
  const std::map<std::string, std::pair<std::string_view, double>> known{
      {"real_time", {k_time_unit, scale}},
      {"cpu_time", {"cpu-ns/op", scale}},
      {"bytes_per_second", {"MB/s", 1e-6}},
      {"items_per_second", {"items/s", 1}},
      {"allocs_per_iter", {k_allocations_unit, 1}}};
  Sample sample{reported_count(run["iterations"].number())};
  for (const auto& [name, value] : run.members()) {
    if (!value.is_number() ||
        is_one_of(name, {"family_index", "per_family_instance_index", "threads", "repetitions",
                         "repetition_index", "iterations"})) {
      continue;
    }
    const auto meaning = known.find(name);
    meaning == known.end()
        ? sample.values.emplace(name, value.number())
        : sample.values.emplace(meaning->second.first, value.number() * meaning->second.second);
  }
  return sample;
}

}  // namespace

BenchmarkReport read_benchmark_report(std::string_view json, const std::string& name) {
  Samples repetitions;
  Samples means;
  for (const Json& run :
       Json::parse(without_non_numbers(json)).value_or(Json())["benchmarks"].items()) {
    if (run["run_name"].text() != name) {
      continue;
    }
    if (run["error_occurred"].is_true()) {
      return {Verdict::failed, run["error_message"].text()};
    }
    if (run["skipped"].is_true()) {
      return {Verdict::skipped, run["skip_message"].text()};
    }
    if (run["run_type"].text() == "iteration") {
      repetitions.push_back(sample_of_run(run));
    } else if (run["aggregate_name"].text() == "mean") {
      means.push_back(sample_of_run(run));
    }
  }
  if (repetitions.empty() && means.empty()) {
    return {.message = "the program reported no measurement of it"};
  }
  return {.verdict = Verdict::passed, .sample = mean_of(repetitions.empty() ? means : repetitions)};
}

}  // namespace assay::cmake
