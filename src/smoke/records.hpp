// What comes of calling an extension's hooks on a corpus.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

/// Activation is recorded as a hook.
constexpr std::string_view k_activation = "lifecycle:activate";
/// The place of the input of a hook that takes none.
constexpr std::string_view k_no_input = "none";

struct SmokeOptions {
  /// A built-in one's name, or a folder. Empty for the one that fits.
  std::string profile;
  /// Absolute. Empty for the package's own.
  std::string corpus_file;
  /// For each call.
  std::optional<Duration> timeout;
  bool includes_values = false;
  /// Shell patterns, for the ids or the names of hooks.
  Strings hooks;
  Strings excluded;
  /// The place of the only call to make. Empty for all.
  std::string place;
  /// Without it, all the permissions that the manifest asks for.
  std::optional<Strings> granted;
};

struct SmokeRecord {
  /// "hover:main".
  std::string hook;
  /// Of its input in the corpus, and of its condition if that is not the usual one:
  /// "verseIds[3]+storage[2]".
  std::string place;
  /// That condition, in words.
  std::string condition;
  Verdict verdict = Verdict::skipped;
  /// Of a failure: "threw", "timeout"...
  std::string reason;
  std::string message;
  Duration duration{};
  std::vector<StackFrame> stack;
  /// As JSON, if values are included and there is one.
  std::string input;
  std::string returned;

  [[nodiscard]] std::string kind() const { return hook.substr(0, hook.find(':')); }
  /// In the extension's own code, if the stack passes through that.
  [[nodiscard]] Location location() const;
};

using SmokeRecords = std::vector<const SmokeRecord*>;

struct HookSummary {
  std::string id;
  SmokeRecords records;
  Summary totals;
  /// Of the calls that were made, in milliseconds and in rising order.
  std::vector<double> times;
  const SmokeRecord* first_failure = nullptr;

  /// By nearest rank. Nothing if no call was made.
  [[nodiscard]] std::optional<double> percentile(int percent) const;
};

struct SmokeReport {
  std::string extension_id;
  std::string version;
  /// The title of its profile.
  std::string host;
  /// By hook, and then in the order of the calls.
  std::vector<SmokeRecord> records;
  Duration duration{};
  /// Its hooks could be called.
  bool is_active = false;
  /// Repeats the run in a shell.
  std::string command;
  /// The ids of hooks in the host's own reports, where those differ.
  std::map<std::string, std::string> reported_ids;

  [[nodiscard]] std::string reported_id(const std::string& hook) const;
  [[nodiscard]] std::string replay_of(const SmokeRecord& record) const;
  [[nodiscard]] SmokeRecords failures() const;
  [[nodiscard]] Summary totals() const;
  [[nodiscard]] std::vector<HookSummary> hooks() const;
};

/// The failures, grouped by their reason, message and place.
std::vector<SmokeRecords> by_cause(const SmokeRecords& records);

/// The ids of those that the records are of, once each.
Strings hooks_of(const SmokeRecords& records);

/// The records of an envelope, as far as a comparison needs them. An error is a clause.
Result<SmokeReport> read_envelope(std::string_view text);

struct HookChange {
  std::string id;
  /// "added", "removed", "broke", "fixed", "slower" or "faster".
  std::string_view change;
  /// How many calls broke or were fixed.
  std::size_t calls = 0;
  /// Medians, in milliseconds.
  std::optional<double> old_time;
  std::optional<double> new_time;
};

std::vector<HookChange> changes_between(const SmokeReport& earlier, const SmokeReport& later);

}  // namespace assay
