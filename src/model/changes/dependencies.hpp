#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "model/changes/inputs.hpp"

namespace assay {

/// What the results of one project in one run depend on, besides the inputs of its build.
struct DataDependencies {
  /// The files that its tests could read, as the run left them. One that changed during the run is
  /// unknown, unless it is among the `outputs`.
  InputRecord data;
  /// The folders that tests listed, each with a hash of the names in it.
  std::map<std::string, Hash> listings;
  /// Where only some tests depend on one of those files or folders: their ids, by its path.
  std::map<std::string, Strings> readers;
  /// The files that the tests write themselves.
  std::set<std::string> outputs;
  /// By a test's id, what stands for the programs that were built for it.
  std::map<std::string, Hash> products;

  /// The files in which coverage would have seen any function run.
  std::set<std::string> measured;
  /// The ids of the tests that did not pass or skip, so that their recordings vouch for nothing.
  std::set<std::string> unsound;
};

std::string encode(const DataDependencies& footprint);
std::optional<DataDependencies> decode_footprint(std::string_view bytes);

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
