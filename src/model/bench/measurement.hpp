// What a benchmark's numbers are, and when they count as changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "base/process/command.hpp"
#include "base/time.hpp"

namespace assay {

class Json;
class JsonObject;

constexpr std::string_view k_time_unit = "ns/op";
constexpr std::string_view k_bytes_unit = "B/op";
constexpr std::string_view k_allocations_unit = "allocs/op";

/// With fewer on either side, there is no comparison.
constexpr std::size_t k_least_samples = 4;
constexpr double k_significance = 0.05;

/// As Go names them: "linux", "amd64".
struct Platform {
  std::string os;
  std::string architecture;

  static Platform here();
  [[nodiscard]] std::string name() const { return os + "/" + architecture; }
  bool operator==(const Platform&) const = default;
};

/// One timing of a benchmark.
struct Sample {
  std::uint64_t iterations = 0;
  /// By unit. All are finite.
  std::map<std::string, double, std::less<>> values;
};

using Samples = std::vector<Sample>;

std::vector<double> values_in(const Samples& samples, std::string_view unit);
/// For each unit.
Sample mean_of(const Samples& samples);
/// The standard deviation of the times, in percent of their mean. It takes two samples.
std::optional<double> spread_of(const Samples& samples);

/// In the form of gotest's baselines, with `metrics` for the units that those lack.
void add_values(JsonObject& json, const Sample& sample);
std::string samples_as_json(const Samples& samples);
Samples samples_in(const Json& json);

/// How a benchmark's time compares with an earlier one.
struct Delta {
  /// What the earlier one is of, as a phrase: "baseline", "origin/main".
  std::string against;
  double old_time = 0;
  double percent = 0;
  /// Nothing with too few samples.
  std::optional<double> p;
  /// The largest slowdown that is allowed, in percent.
  std::optional<double> gate;

  [[nodiscard]] bool is_significant() const { return p && *p < k_significance; }
  [[nodiscard]] bool breaches_gate() const { return is_significant() && gate && percent > *gate; }
  /// Says so of the benchmark with this path.
  [[nodiscard]] std::string breach(const Strings& path) const;

  [[nodiscard]] JsonObject json() const;
  static Delta from(const Json& json);
};

/// Nothing unless both have times.
std::optional<Delta> compare(const Samples& earlier, const Samples& later, std::string against,
                             std::optional<double> gate);

struct Profile {
  std::string file;
  /// Serves it on 127.0.0.1, and prints the address.
  Command viewer;
  /// The page to open there.
  std::string page;
};

struct Measurement {
  /// The runner's own names for the project and the benchmark, which baselines go by.
  std::string package;
  std::string name;
  /// "go1.26.3". Empty if it is not Go.
  std::string toolchain;
  Platform platform;
  Samples samples;
  std::optional<Delta> delta;
  std::optional<Profile> profile;
};

struct PastMeasurement {
  WallTime time;
  /// The digest of the InputRecord that it was built from.
  Hash inputs = k_no_hash;
  Samples samples;
  std::optional<Delta> delta;
};

/// By a benchmark's id, oldest first.
using Trends = std::unordered_map<std::string, std::vector<PastMeasurement>>;

}  // namespace assay
