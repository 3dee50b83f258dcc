// What a file from another run says, in whichever format it was written.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/changes/coverage.hpp"
#include "model/run/shard.hpp"
#include "model/tree/node.hpp"

namespace assay {

/// What another tool calls a test.
struct ReportedName {
  /// Its class or package.
  std::string suite;
  /// Empty for the suite itself.
  std::string name;
  /// If the format has it apart from the name that is shown.
  std::string method;
  /// Whatever else could tell it from a namesake: its file, its program, the suites around it.
  std::string origin;
};

struct ReportedTest {
  /// Only assay's own reports have one. They need no `name`.
  std::string id;
  ReportedName name;
  /// The labels to show if no node here is that test.
  Strings path;
  Kind kind = Kind::test;
  TestResult result;
};

struct ImportedRun {
  /// Of suites, or of subtests.
  static constexpr std::size_t k_max_depth = 200;

  std::vector<ReportedTest> tests;
  /// A name that comes again is, unless it has a namesake, the same test run again.
  bool repeats_tests = false;
  std::vector<ShardManifest> shards;
  /// It comes from `assay list`: it has durations, and is the report of no run.
  bool is_listing = false;

  bool is_coverage = false;
  /// Files are named as the report has them, and their regions are in no order.
  std::vector<FileCoverage> coverage;
  /// Those that its files may be relative to.
  Strings source_folders;
};

/// Tells the format by the content. A damaged file gives an error that starts "line N: ".
Result<ImportedRun> read_report(std::string_view bytes);

}  // namespace assay
