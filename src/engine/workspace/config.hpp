#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "base/time.hpp"
#include "model/run/quarantine.hpp"
#include "model/run/selection.hpp"
#include "model/settings.hpp"

namespace assay {

constexpr std::string_view k_config_file = "assay.toml";
constexpr int k_max_jobs = 1024;
constexpr int k_max_retries = 100;

constexpr bool is_percentage(double value) {
  return value >= 0 && value <= 100;
}

/// The contents of `assay.toml`.
struct Config {
  Strings exclude;
  Strings affects_nothing;
  std::optional<Duration> timeout;
  std::optional<int> retries;
  std::optional<int> jobs;
  std::optional<double> min_coverage;
  Environment environment;
  Quarantine quarantine;
  /// Has an entry for every ecosystem.
  std::map<std::string, Settings, std::less<>> ecosystems;

  /// Takes what an editor's settings or the command line give, where they give it.
  void take(const Config& overrides, bool extends_lists = false);

  /// A part of the tests is not held to the minimum of the whole.
  [[nodiscard]] double min_coverage_of(const Selection& selection) const {
    return selection.is_whole() ? min_coverage.value_or(0) : 0;
  }
};

/// Refuses unknown keys and wrong types, with their line.
Result<Config> parse_config(std::string_view text);
/// Reads each `KEY=VALUE` of `--set`. A string needs no quotes, and a list takes one item at a
/// time.
Result<Config> parse_assignments(const Strings& assignments);

}  // namespace assay
