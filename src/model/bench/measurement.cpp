#include "model/bench/measurement.hpp"

#include <algorithm>
#include <array>

#include "base/quantities.hpp"
#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "model/bench/statistics.hpp"

namespace assay {
namespace {

using UnitField = std::pair<std::string_view, std::string_view>;

constexpr std::array k_unit_fields{UnitField{k_time_unit, "nsPerOp"},
                                   UnitField{k_bytes_unit, "bytesPerOp"},
                                   UnitField{k_allocations_unit, "allocsPerOp"}};
/// Larger counts are not exact in JSON.

std::optional<double> number_in(const Json& json) {
  return json.is_number() ? std::optional(json.number()) : std::nullopt;
}

}  // namespace

Platform Platform::here() {
  const std::string name = replace_all(platform_name(), "x64", "amd64");
  return {name.substr(0, name.find('-')), name.substr(name.find('-') + 1)};
}

std::vector<double> values_in(const Samples& samples, std::string_view unit) {
  std::vector<double> values;
  for (const Sample& sample : samples) {
    if (const auto value = sample.values.find(unit); value != sample.values.end()) {
      values.push_back(value->second);
    }
  }
  return values;
}

Sample mean_of(const Samples& samples) {
  Sample mean;
  for (const Sample& sample : samples) {
    mean.iterations += sample.iterations;
    for (const auto& [unit, value] : sample.values) {
      if (!mean.values.contains(unit)) {
        mean.values[unit] = mean_of(values_in(samples, unit));
      }
    }
  }
  mean.iterations /= std::max<std::size_t>(samples.size(), 1);
  return mean;
}

std::optional<double> spread_of(const Samples& samples) {
  const std::vector<double> times = values_in(samples, k_time_unit);
  if (times.size() < 2 || mean_of(times) <= 0) {
    return std::nullopt;
  }
  return 100 * deviation_of(times) / mean_of(times);
}

void add_values(JsonObject& json, const Sample& sample) {
  auto rest = sample.values;
  for (const auto& [unit, field] : k_unit_fields) {
    if (const auto value = rest.extract(std::string(unit))) {
      json.real(field, value.mapped());
    }
  }
  JsonObject metrics;
  for (const auto& [unit, value] : rest) {
    metrics.real(unit, value);
  }
  if (!rest.empty()) {
    json.object("metrics", metrics);
  }
}

std::string samples_as_json(const Samples& samples) {
  JsonArray array;
  for (const Sample& sample : samples) {
    JsonObject json;
    add_values(json.number("iterations", sample.iterations), sample);
    array.add(json);
  }
  return array.json();
}

Samples samples_in(const Json& json) {
  Samples samples;
  for (const Json& item : json.items()) {
    Sample& sample = samples.emplace_back();
    sample.iterations = reported_count(item["iterations"].number());
    for (const auto& [unit, field] : k_unit_fields) {
      if (item[field].is_number()) {
        sample.values.emplace(unit, item[field].number());
      }
    }
    for (const auto& [unit, value] : item["metrics"].members()) {
      sample.values.emplace(unit, value.number());
    }
  }
  return samples;
}

std::string Delta::breach(const Strings& path) const {
  return fmt::format("{} is {:.1f}% slower than {}, past the gate of {}%", join(path, " > "),
                     percent, against, gate.value_or(0));
}

JsonObject Delta::json() const {
  return JsonObject()
      .text("against", against)
      .real("oldNsPerOp", old_time)
      .real("percentChange", percent)
      .real("pValue", p)
      .flag("significant", is_significant())
      .flag("insufficientSample", !p)
      .real("gate", gate)
      .flag("breached", breaches_gate());
}

Delta Delta::from(const Json& json) {
  return {json["against"].text(), json["oldNsPerOp"].number(), json["percentChange"].number(),
          number_in(json["pValue"]), number_in(json["gate"])};
}

std::optional<Delta> compare(const Samples& earlier, const Samples& later, std::string against,
                             std::optional<double> gate) {
  const std::vector<double> old_times = values_in(earlier, k_time_unit);
  const std::vector<double> new_times = values_in(later, k_time_unit);
  const double old_time = mean_of(old_times);
  if (old_time <= 0 || new_times.empty()) {
    return std::nullopt;
  }
  Delta delta{.against = std::move(against),
              .old_time = old_time,
              .percent = 100 * (mean_of(new_times) - old_time) / old_time,
              .gate = gate};
  if (std::min(old_times.size(), new_times.size()) >= k_least_samples) {
    delta.p = welch_test(old_times, new_times).p;
  }
  return delta;
}

}  // namespace assay
