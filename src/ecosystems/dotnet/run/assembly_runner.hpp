#pragma once

#include <memory>
#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/runner.hpp"

namespace assay::dotnet {

/// Runs the cases of one assembly through its driver.
class AssemblyRunner final : public Runner {
 public:
  /// `selected` is all that the run wants of the assembly. `debugger` is the type of the debug
  /// configuration to offer.
  AssemblyRunner(Protocol& protocol, Catalog& catalog, const Nodes& selected,
                 const RunOptions& options, std::string debugger);

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe() const override { return m_recipe; }
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;

  /// The assembly turned out to have other cases than its catalog had.
  [[nodiscard]] bool has_seen_changes() const { return m_has_seen_changes; }
  /// A test process has ended before its work did.
  [[nodiscard]] bool was_cut_short() const { return m_was_cut_short; }

 private:
  [[nodiscard]] std::optional<TestResult> result_without_running(const TestCase& test) const;
  Request request_for(const Batch& batch, Attempt& attempt) const;
  void take_silences(const Request& request, const CaseResults& results, Attempt& attempt);

  Protocol& m_protocol;
  Catalog& m_catalog;
  const RunOptions& m_options;
  std::string m_debugger;
  std::shared_ptr<const SessionRecipe> m_recipe;
  bool m_has_focus = false;
  /// Nothing is selected but what runs only on request.
  bool m_is_requested = true;
  bool m_has_seen_changes = false;
  bool m_was_cut_short = false;
};

}  // namespace assay::dotnet
