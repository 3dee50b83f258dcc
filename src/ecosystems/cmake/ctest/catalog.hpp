#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "base/async/loop.hpp"
#include "ecosystems/cmake/build/build.hpp"
#include "ecosystems/cmake/frameworks/gtest/report.hpp"
#include "ecosystems/cmake/frameworks/gtest/runner.hpp"

namespace assay::cmake {

/// How one leaf of the tree runs.
struct CatalogTest {
  const CTestEntry* entry = nullptr;
  /// Null for a test that runs as its entry's own command.
  const GTestProgram* program = nullptr;
  bool disabled = false;
};

/// The tests of a built project: CTest's entries, with GoogleTest programs opened up.
class Catalog {
 public:
  Catalog(RunServices& services, ProjectContext& context, const Build& build);

  /// Asks CTest and the programs, and gives the job the result. False after a failure of CTest.
  Task<bool> discover();
  /// Errs the programs that could not list their tests. Call it after the job's `selected`.
  void report_failures();

  [[nodiscard]] const PathResolver& places() const { return m_places; }
  /// In CTest's order.
  [[nodiscard]] const Nodes& nodes() const { return m_nodes; }
  [[nodiscard]] const CatalogTest* find(const Node* test) const;

 private:
  /// What becomes one child of the project: an entry, or the entries of one discovered program.
  struct Source {
    NodeInfo report;
    std::vector<const CTestEntry*> entries;
    /// Set once it is known to be a GoogleTest program.
    std::optional<std::vector<GTestCase>> cases;
    std::optional<TestResult> failure;
    GTestProgram program;
    /// For a discovered program, the entry of each test by its full name.
    std::unordered_map<std::string, const CTestEntry*> entry_by_name;
  };

  struct ProgramKind {
    bool is_gtest = false;
    Latch known;
  };

  Task<Result<>> list_entries(std::string folder);
  void group_entries();
  Task<bool> is_gtest_program(const std::string& program);
  Task<> open(Source& source);
  static void match_entries(Source& source);
  void add_tests(Source& source);

  RunServices& m_services;
  ProjectContext& m_context;
  const Build& m_build;
  PathResolver m_places;
  std::vector<CTestEntry> m_entries;
  std::deque<Source> m_sources;
  std::unordered_map<std::string, ProgramKind> m_programs;
  Nodes m_nodes;
  std::unordered_map<const Node*, CatalogTest> m_tests;
};

}  // namespace assay::cmake
