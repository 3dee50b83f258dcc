#pragma once

#include <memory>
#include <unordered_set>

#include "ecosystems/javascript/run/test_events.hpp"

namespace assay::javascript {

/// What the drivers share whose tests are followed by runtime/javascript.
class RuntimeDriver : public SimpleDriver {
 public:
  [[nodiscard]] Traits traits() const override { return {.can_shuffle = true}; }

 protected:
  /// An editor's start keeps this many processors busy.
  static constexpr int k_slots_of_a_host = 2;

  explicit RuntimeDriver(ProjectContext& context) : m_context(context) {}

  [[nodiscard]] ProjectContext& context() const { return m_context; }
  [[nodiscard]] RunServices& services() const { return m_context.services(); }

  /// The `Options` of protocol.d.ts.
  [[nodiscard]] JsonObject options_for(const Batch& batch);
  /// It adds to the rules what earlier batches have shown.
  [[nodiscard]] std::shared_ptr<TestEvents> follow_tests(const Batch& batch, EventSink& events,
                                                         TestEvents::Rules rules);
  /// After a batch: takes its coverage, and notes what it left unfinished.
  Task<> collect(std::shared_ptr<const TestEvents> tests);

 private:
  Task<> record(const std::string& file, const Nodes& nodes);

  ProjectContext& m_context;
  std::unordered_set<const Node*> m_unfinished;
  std::string m_coverage_folder;
  bool m_has_crashed = false;
  bool m_has_warned = false;
};

}  // namespace assay::javascript
