#pragma once

#include <map>
#include <optional>

#include "base/async/loop.hpp"
#include "engine/affected/data_file_tracker.hpp"

namespace assay {

/// Gathers what one project's tests depend on and what they reach in one run, for the store.
class DependencyRecorder {
 public:
  DependencyRecorder(Workspace& workspace, const LoadedProject& project, bool records_coverage);

  [[nodiscard]] Hash key() const { return m_key; }
  [[nodiscard]] bool records_coverage() const { return m_records_coverage; }
  /// The files whose coverage it has stored.
  [[nodiscard]] const Strings& measured() const { return m_measured; }

  void use_inputs(const InputRecord& inputs) { m_inputs = inputs; }
  void use_product(const Node& test, Hash product) { m_products[test.id] = product; }
  /// To be awaited before any test starts.
  Task<> prepare();
  void take(ProcessTrace trace);
  void note_result(const Node& node, const TestResult& result);
  /// With `is_whole`, all of the project's tests have run. Gives what the user should know.
  Task<Strings> finish(bool is_whole, bool was_stopped);

 private:
  struct Taken {
    CoverageRecord recording;
    std::map<std::string, Regions> hits;
  };

  void read_sources();
  [[nodiscard]] std::optional<std::string> source_changed_since(
      const DataDependencies& footprint) const;
  void share_state();
  void store_coverage(bool is_whole);

  Workspace& m_workspace;
  const LoadedProject& m_project;
  bool m_records_coverage;
  Hash m_key;
  InputRecord m_inputs;
  bool m_is_preparing = false;
  Latch m_prepared;
  std::optional<DataFileTracker> m_survey;
  std::map<std::string, SourceHashCache::Version> m_sources;
  /// A source that is no longer what was built.
  std::optional<std::string> m_outdated;
  std::map<std::string, Strings> m_reads;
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
