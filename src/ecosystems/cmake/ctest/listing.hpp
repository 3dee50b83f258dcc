// Asks CTest for its tests, and learns how it would run them.
#pragma once

#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/path_resolver.hpp"
#include "ecosystems/cmake/project/presets.hpp"
#include "interfaces/services.hpp"

namespace assay::cmake {

struct CTestFolders {
  std::string source;
  std::string build;
  /// Those in which CTest is to run.
  Strings tested;
  /// Empty if there is no choice to make.
  std::string configuration;
  std::optional<TestPreset> preset;
  PathResolver paths;
};

/// What holds for all of a project's tests.
struct CTestRules {
  /// Before each test's own variables.
  Environment environment;
  int jobs = 1;
  /// For a test without a TIMEOUT.
  std::optional<Duration> timeout;
  int retries = 0;
  bool stops_on_failure = false;
  std::string resource_file;
  std::vector<Command> before;
  std::vector<Command> after;

  [[nodiscard]] bool runs_others_before(const CTestEntry& entry) const {
    return !before.empty() || !entry.properties.depends.empty() ||
           !entry.properties.fixtures_required.empty();
  }
};

struct CTestListing {
  std::vector<CTestEntry> entries;
  CTestRules rules;
};

/// The error is what CTest has printed, or names a setting that cannot be honoured.
Task<Result<CTestListing>> ask_ctest(RunServices& services, const CTestFolders& folders);

}  // namespace assay::cmake
