#pragma once

#include <unordered_set>

#include "report/run/json_report.hpp"
#include "server/client.hpp"
#include "server/offers.hpp"
#include "server/run_order.hpp"

namespace assay::server {

/// Tells a client how a run goes: as progress, and in batches of `assay/runEvents`.
class RunFeed final : public RunObserver {
 public:
  /// The client's tree must know each node before an event names it.
  struct TreeLink {
    std::function<void(const Node&)> pin;
    std::function<void()> flush;
  };

  RunFeed(Client& client, const RunOrder& order, TreeLink tree, Offers& offers,
          Cancellation& cancellation);

  void on_begin() override;
  void on_busy(const Node& node, std::string_view step) override;
  void on_idle(const Node& node) override;
  void on_output(const Node* test, std::string_view bytes) override;
  void on_result(const Node& node, const TestResult& result, bool counted) override;
  void on_stray_output(const Node& group, std::string_view text, bool has_failure) override;
  void on_diagnosis(const Diagnosis& diagnosis) override;
  void on_progress(const Node& fuzz_target, const FuzzProgress& search) override;
  void on_host(const Node& group, const EditorVersion& host) override;
  void on_debuggable(const Node& group, const DebugTarget& target) override;
  void on_notice(std::string_view message) override;
  void on_warning(std::string_view message) override;
  void on_offer(const SuggestedFix& offer) override { m_offers.make(offer); }

  void on_end() override { flush(); }
  void flush();
  /// The first that the run has written.
  [[nodiscard]] const std::optional<Profile>& profile() const { return m_profile; }

 private:
  void queue(std::string_view event);

  Client& m_client;
  const RunOrder& m_order;
  TreeLink m_tree;
  Offers& m_offers;
  Client::Progress m_progress;
  JsonReport m_lines;
  JsonArray m_events;
  /// Since the last batch, and still without a result. Most tests end before they need telling.
  std::unordered_set<const Node*> m_started;
  std::optional<Profile> m_profile;
  Summary m_so_far;
  std::string m_step;
  std::string m_reported;
  Ticker m_ticker;
};

}  // namespace assay::server
