#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "adapters/cmake/build.hpp"
#include "adapters/cmake/gtest_report.hpp"
#include "adapters/cmake/gtest_runner.hpp"
#include "base/loop.hpp"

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
  Catalog(Host& host, Job& job, const Build& build);

  /// Asks CTest and the programs, and gives the job the result. False after a failure of CTest.
  Task<bool> discover();
  /// Errs the programs that could not list their tests. Call it after the job's `selected`.
  void report_failures();

  [[nodiscard]] const Places& places() const { return m_places; }
  /// In CTest's order.
  [[nodiscard]] const Nodes& nodes() const { return m_nodes; }
  [[nodiscard]] const CatalogTest* find(const Node* test) const;

 private:
  /// What becomes one child of the project: an entry, or the entries of one discovered program.
  struct Source {
    Report report;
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

  Host& m_host;
  Job& m_job;
  const Build& m_build;
  Places m_places;
  std::vector<CTestEntry> m_entries;
  std::deque<Source> m_sources;
  std::unordered_map<std::string, ProgramKind> m_programs;
  Nodes m_nodes;
  std::unordered_map<const Node*, CatalogTest> m_tests;
};

}  // namespace assay::cmake
