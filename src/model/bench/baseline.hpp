// Saved measurements, in the format of `gotest bench --save`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/bench/measurement.hpp"

namespace assay {

struct Baseline {
  struct Entry {
    std::string package;
    /// gotest keeps only the first part of a name, without "Benchmark", and the last.
    std::string suite;
    std::string name;
    /// Empty if gotest wrote it.
    std::string full_name;
    Samples samples;
  };

  /// Also takes the report of `gotest bench --json`, which holds one. An error is a clause.
  static Result<Baseline> parse(std::string_view text);
  /// Whether a text is a baseline, or the start of one that was cut short.
  static bool is_one(std::string_view text);
  [[nodiscard]] std::string text(WallTime now) const;

  /// Null if it has none. `namesakes` says that another benchmark shares the first and the last
  /// part of its name, so that an entry of gotest's may be of either.
  [[nodiscard]] const Entry* find(const Measurement& measurement, bool has_namesakes) const;
  /// Replaces the entry of that benchmark.
  void put(const Measurement& measurement);

  std::string toolchain;
  Platform platform;
  std::vector<Entry> entries;
};

}  // namespace assay
