#pragma once

#include <map>
#include <set>

#include "engine/flaky/cause_search.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

/// Notes what ran when in one trial, and passes on only what the user must hear.
class TrialLog final : public RunObserver {
 public:
  struct Entry {
    const Node* node = nullptr;
    std::optional<TestResult> result;
    /// Counts of events. A test that has paused starts again.
    std::size_t start = 0;
    std::size_t end = 0;
  };

  explicit TrialLog(RunObserver& user) : m_user(user) {}

  void clear();
  /// Null unless the test has run to a pass or a failure.
  [[nodiscard]] const Entry* find(const std::string& id) const;
  [[nodiscard]] std::optional<Observation> observation_of(const std::string& id) const;
  /// The message of a build that has failed. Empty if none has.
  [[nodiscard]] const std::string& build_error() const { return m_build_error; }

  void on_busy(const Node& node, std::string_view step) override;
  void on_idle(const Node& node) override;
  void on_result(const Node& node, const TestResult& result, bool counted) override;
  void on_tick() override { m_user.on_tick(); }
  void on_notice(std::string_view message) override;
  void on_warning(std::string_view message) override;

 private:
  Entry& entry_of(const Node& node);

  RunObserver& m_user;
  std::map<std::string, Entry> m_entries;
  /// Their ids, as they first came.
  Strings m_order;
  std::size_t m_events = 0;
  std::string m_build_error;
  std::set<std::string> m_said;
};

}  // namespace assay
