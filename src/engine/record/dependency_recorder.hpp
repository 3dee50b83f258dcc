#pragma once

#include <map>
#include <optional>

#include "base/async/loop.hpp"
#include "engine/record/footprint_maker.hpp"

namespace assay {

/// Gathers what one project's tests depend on and what they reach in one run, for the store.
class DependencyRecorder {
 public:
  /// `evidence` has what is known before the build.
  DependencyRecorder(FileSurvey& survey, RunAccess& access, const LoadedProject& project,
                     RunEvidence evidence);

  [[nodiscard]] Hash key() const { return m_key; }
  [[nodiscard]] bool records_coverage() const { return m_evidence.records_coverage; }
  /// The files whose coverage it has stored.
  [[nodiscard]] const Strings& measured() const { return m_measured; }

  void use_build(const BuildRecord& build, const Strings& outputs);
  void use_product(const Node& test, Hash product) { m_products[test.id] = product; }
  /// To be awaited before any test starts.
  Task<> prepare();
  /// After a build that came later than that.
  Task<> prepare_again();
  /// For as long as any of the project's code runs.
  Task<Lease> observe() { return m_access.observe_tests(m_evidence.spans); }
  void take(ProcessTrace trace);
  void note_result(const Node& node, const TestResult& result);
  /// After the last test. With `is_whole`, all of the project's tests have run.
  void end(bool is_whole) { m_is_whole = is_whole; }
  /// Once the run's `RunAccess` has stopped, and only after `end`. It blocks, and gives what the
  /// user should know.
  std::optional<std::string> save(InputHasher& hasher);

 private:
  struct Taken {
    CoverageRecord recording;
    std::map<std::string, Regions> hits;
  };

  void read_sources();
  [[nodiscard]] std::optional<std::string> changed_source() const;
  void share_state();
  void store_coverage(bool is_whole);

  FileSurvey& m_survey;
  Workspace& m_workspace;
  RunAccess& m_access;
  const LoadedProject& m_project;
  RunEvidence m_evidence;
  Hash m_key;
  std::optional<bool> m_is_whole;
  bool m_is_preparing = false;
  Latch m_prepared;

  std::map<std::string, SourceHashCache::Version> m_sources;
  /// A source that is no longer what was built.
  std::optional<std::string> m_outdated;

  std::map<std::string, Hash> m_products;
  std::map<std::string, Regions> m_places;
  std::set<std::string> m_seen;
  std::vector<Taken> m_taken;
  Strings m_concluded;
  /// The tests whose old recordings this run has an answer for.
  std::set<std::string> m_replaced;
  std::set<std::string> m_unsound;
  Strings m_measured;
};

}  // namespace assay
