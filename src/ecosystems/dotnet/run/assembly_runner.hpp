#pragma once

#include <memory>
#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"
#include "interfaces/framework.hpp"

namespace assay::dotnet {

using NamedCases = std::unordered_set<const TestCase*>;

/// The cases that these nodes are, or are a result of, and the rows of those that are methods.
NamedCases named_cases(const Catalog& catalog, const Nodes& named);
/// Expecto's focused and pending tests, those that run only on request, and those that the
/// project's filter leaves out.
std::vector<Marking> markings_in(const Catalog& catalog, const Nodes& selected,
                                 const NamedCases& named, Filtering filtering);
/// Why a run of so many tests fails. Empty if it does not.
std::string shortfall(int count, int least);

/// Runs the cases of one assembly through its protocol.
class AssemblyRunner final : public Runner {
 public:
  struct Terms {
    /// The type of the debug configuration to offer.
    std::string debugger;
    NamedCases named;
    /// See `Protocol::least_tests`.
    int least_tests = 0;
  };

  /// `selected` is all that the run wants of the assembly.
  AssemblyRunner(Protocol& protocol, Catalog& catalog, const Nodes& selected,
                 const RunOptions& options, Terms terms);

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
  void pass_over_filtered(Request& request, EventSink& events);
  void take_silences(const Request& request, CaseResults& results);

  Protocol& m_protocol;
  Catalog& m_catalog;
  const RunOptions& m_options;
  Terms m_terms;
  bool m_is_specific = false;
  bool m_has_seen_changes = false;
  bool m_was_cut_short = false;
};

}  // namespace assay::dotnet
