#pragma once

#include <memory>
#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/framework.hpp"

namespace assay::dotnet {

/// Expecto's focused and pending tests, and those that run only on request.
std::vector<Marking> markings_in(const Catalog& catalog, const Nodes& selected);

/// Runs the cases of one assembly through its protocol.
class AssemblyRunner final : public Runner {
 public:
  /// `selected` is all that the run wants of the assembly. `debugger` is the type of the debug
  /// configuration to offer.
  AssemblyRunner(Protocol& protocol, Catalog& catalog, const Nodes& selected,
                 const RunOptions& options, std::string debugger);

  Result<Launch> launch(const Batch& batch, EventSink& events) override;
  [[nodiscard]] Traits traits() const override {
    return {.reports_late = m_protocol.reports_late()};
  }

  /// The assembly turned out to have other cases than its catalog had.
  [[nodiscard]] bool has_seen_changes() const { return m_has_seen_changes; }
  /// A test process has ended before its work did.
  [[nodiscard]] bool was_cut_short() const { return m_was_cut_short; }

 private:
  Task<Conclusion> converse(Request request, EventSink& events, Session& session,
                            const AwaitDebugger& await_debugger);
  void take_silences(const Request& request, CaseResults& results);

  Protocol& m_protocol;
  Catalog& m_catalog;
  const RunOptions& m_options;
  std::string m_debugger;
  std::shared_ptr<const SessionRecipe> m_recipe;
  bool m_has_seen_changes = false;
  bool m_was_cut_short = false;
};

}  // namespace assay::dotnet
