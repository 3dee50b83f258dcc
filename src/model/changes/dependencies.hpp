#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "base/time.hpp"
#include "model/changes/inputs.hpp"

namespace assay {

/// What a run took place in. The two lists are stored apart, since many runs share them.
struct Surroundings {
  /// The digests of the list of the repository's files, and of the list of variables.
  Hash files = k_no_hash;
  Hash variables = k_no_hash;
  /// Of the settings and flags that can change a verdict.
  Hash settings = k_no_hash;
  /// See `BuildAccess`.
  Hash other_files = k_no_hash;
  /// The run's start, if assay could not see all that was opened.
  std::optional<WallTime> unseen_since;
  /// Sources and build output among the data, which a build or another project may have opened, and
  /// not its tests.
  std::set<std::string> uncertain_code;
  /// Those that a framework has seen its tests read.
  std::set<std::string> variables_read;
};

/// What the results of one project in one run depend on, besides the inputs of its build.
struct Footprint {
  /// The files that its tests and its build opened, as the run left them. One that changed after it
  /// was read is unknown, unless tests write it themselves.
  InputRecord data;
  /// The folders whose names matter though the repository's list lacks them, each with a hash.
  std::map<std::string, Hash> listings;
  /// Format 3 of the store has none.
  std::optional<Surroundings> surroundings;
  /// By a test's id, what stands for the programs that were built for it.
  std::map<std::string, Hash> products;

  /// The files in which coverage would have seen any function run.
  std::set<std::string> measured;
  /// The ids of the tests that did not pass or skip, so that their recordings vouch for nothing.
  std::set<std::string> unsound;
};

/// Without its surroundings.
std::string encode(const Footprint& footprint);
std::optional<Footprint> decode_footprint(std::string_view bytes);
std::string encode(const Surroundings& surroundings);
std::optional<Surroundings> decode_surroundings(std::string_view bytes);

/// A file that was written during a run.
struct WrittenFile {
  enum class Author : std::uint8_t {
    /// It may have been a person.
    unknown,
    tests,
    build,
    /// assay itself, or a program that took its output.
    assay,
  };

  Author author = Author::unknown;
  /// It counts as the author's for as long as it has this. assay's own have none, since they are
  /// written until the very end.
  Hash stamp = k_no_hash;

  bool operator==(const WrittenFile&) const = default;
};

using WrittenFiles = std::map<std::string, WrittenFile>;

/// The coverage of one process, or of one stretch of time in it, without its regions.
struct CoverageRecord {
  /// Names it in the store.
  Hash key = k_no_hash;
  /// The digest of the build's inputs, and the key of the footprint.
  Hash inputs = k_no_hash;
  Hash footprint = k_no_hash;
  /// The ids of the tests that it counts for.
  Strings tests;
  /// Its tool can say of each test what it reached.
  bool is_per_test = false;
  /// False for code that its tool leaves out of the totals, though tests depend on it.
  bool counts = true;
  bool starts_programs = false;
};

}  // namespace assay
