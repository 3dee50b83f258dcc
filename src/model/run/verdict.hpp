#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"

namespace assay {

struct Location {
  /// Relative to the workspace, or absolute outside it. Empty when the place is not known.
  std::string file;
  /// From 1. It is 0 when only the file is known.
  int line = 0;
  int end_line = 0;

  auto operator<=>(const Location&) const = default;
};

/// In rising order of concern, so that the worst of several is their maximum.
enum class Verdict : std::uint8_t { skipped, passed, failed, errored };
/// Why a verdict is `errored`.
enum class Reason : std::uint8_t { none, build, crash, timeout, not_run };

inline bool is_bad(Verdict verdict) {
  return verdict >= Verdict::failed;
}

/// The names of the JSON output and of the store.
std::string_view name_of(Verdict verdict);
std::string_view name_of(Reason reason);
std::optional<Verdict> verdict_named(std::string_view name);
Reason reason_named(std::string_view name);

/// Longer messages are cut in the middle. The output holds the rest.
constexpr std::size_t k_max_message = std::size_t{16} << 10;

/// The two sides of an assertion that failed.
struct Comparison {
  std::string expected;
  std::string actual;
};

struct StackFrame {
  /// Empty for an anonymous one.
  std::string function;
  Location location;
};

/// How the source looked when a test failed, so that the failure's place can follow edits.
struct Origin {
  /// Of the text of the failing line.
  Hash line_text = k_no_hash;
  /// Where the test was, and then each node above it.
  std::vector<Location> declarations;
};

struct Measurement;
struct Repeats;

/// How far fuzzing has got.
struct FuzzProgress {
  std::uint64_t executions = 0;
  std::uint64_t per_second = 0;
  /// The files of the failing inputs that it has found.
  std::vector<std::string> crashers;
};

struct TestResult {
  Verdict verdict = Verdict::errored;
  Reason reason = Reason::none;
  /// It passed after failing in the same run.
  bool flaky = false;
  /// It ran only on the way to some of its children.
  bool partial = false;
  /// The run ended before it could finish, so the result says nothing about the code.
  bool cancelled = false;
  Duration duration{};
  std::string message;
  std::optional<Comparison> comparison;
  /// Innermost first, where the runner gives it apart from the output.
  std::vector<StackFrame> stack;
  /// Where it failed.
  Location location;
  std::string output;
  /// Holds the whole output when `output` is only an excerpt.
  std::string output_file;
  std::shared_ptr<const Measurement> measurement;
  std::optional<FuzzProgress> search;
  /// The attempts that failed before this one in the same run, each whole, oldest first.
  std::vector<TestResult> earlier_failures;
  /// Only a stored failure has one.
  Origin origin;
  /// The retry that passed ran without tests that had come before its failure.
  bool passed_apart = false;
  /// What all the runs of a repeated test came to.
  std::shared_ptr<const Repeats> repeats;
  /// The reason, if it is in quarantine, where a failure does not fail the run.
  std::string quarantine;
  /// Equal for results of the same commit, build inputs and settings, on any machine.
  Hash inputs = k_no_hash;

  [[nodiscard]] bool fails_run() const { return is_bad(verdict) && quarantine.empty(); }

  static TestResult errored(Reason reason, std::string message) {
    return {.verdict = Verdict::errored, .reason = reason, .message = std::move(message)};
  }
};

/// The last results of a project's nodes that failed or errored, by id.
using Failures = std::unordered_map<std::string, TestResult>;

/// What the tree remembers of a node's last result.
struct LastResult {
  Verdict verdict = Verdict::errored;
  Reason reason = Reason::none;
  bool flaky = false;
  bool partial = false;
  Duration duration{};
  /// The digest of the InputRecord that it was reached with.
  Hash inputs = k_no_hash;
  /// The key of its run's Footprint.
  Hash footprint = k_no_hash;
};

struct HistoryEntry {
  WallTime time;
  Verdict verdict = Verdict::errored;
  bool flaky = false;
  Duration duration{};
};

}  // namespace assay
