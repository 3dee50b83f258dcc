// What is known of why a test fails only sometimes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text/text.hpp"
#include "model/run/repeats.hpp"

namespace assay {

enum class Cause : std::uint8_t {
  /// Other tests seem to matter, but the search ended before that was proven.
  undecided,
  not_reproduced,
  always_fails,
  /// It both passes and fails alone.
  chance,
  /// It fails only after the culprits.
  spoiled,
  /// It passes only after them.
  needs_others,
  /// It fails only if they run too, and they do not end before it starts.
  beside,
};

std::string_view name_of(Cause cause);

struct Finding {
  Cause cause = Cause::not_reproduced;
  /// Ids. Without any one of them, it behaves as it does alone. For `undecided` they are suspects.
  Strings culprits;
  /// Of the order in which they matter, if that is not the usual one.
  std::optional<int> seed;
  FailureRate alone;
  /// With the culprits, or if there are none, with all the other tests.
  FailureRate together;
  /// How many times the test has run in all.
  std::size_t runs = 0;
};

struct NamedTest {
  std::string id;
  Strings path;
};

struct Diagnosis {
  /// It has no id if no test of a selection of several has failed.
  NamedTest test;
  Finding finding;
  /// As `finding` has them.
  std::vector<NamedTest> culprits;
  /// The time ran out, or the search was interrupted.
  bool is_cut_short = false;
  /// The last that was seen.
  std::optional<TestResult> failure;

  /// A sentence, which the culprits are to follow.
  [[nodiscard]] std::string message() const;
  /// What to give `assay run` to see the failure. Empty if there is none.
  [[nodiscard]] Strings reproduction() const;
};

/// A test whose history shows both a pass and a failure on the same inputs.
struct FlakyRecord {
  std::string id;
  /// Over all of its history.
  FailureRate rate;
  /// Of the last sign of it.
  WallTime time;
};

}  // namespace assay
