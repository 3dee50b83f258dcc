// Which of one project's tests must get a result in this run.
//
// The selection is resolved as late as possible, because only a framework's listing says which
// tests exist: for the whole project once it is listed, or group by group where tests are listed as
// their files load. If neither comes about, as after a failed build, the tree as it is decides.
#pragma once

#include <optional>
#include <unordered_set>

#include "engine/affected/affected_tests.hpp"
#include "engine/run/result_publisher.hpp"
#include "model/run/picking.hpp"

namespace assay {

class DueTests {
 public:
  using WhyAbsent = std::string (*)(const Node&);

  /// Under `--affected` it is told which tests that is, or learns it in `is_needed`.
  DueTests(RunContext& context, LoadedProject& loaded, ResultPublisher& results,
           std::optional<AffectedTests> affected);

  // Each of these narrows the selection, before it is resolved.

  /// False if `--since` shows that a project with these inputs has nothing to do.
  Task<bool> is_needed(const InputRecord& inputs);
  void take_products(const std::vector<std::pair<const Node*, Hash>>& products);
  /// This one widens it, by the spared tests that a build has turned out to affect.
  Task<> take_build(const BuildRecord& build, bool is_incomplete);
  /// Gives the shards their shares of the tests that only a listing has shown.
  void share_listed();

  /// The tests that the selection reaches in the tree as it is now. It settles nothing.
  [[nodiscard]] Nodes preview() const;
  /// Whether it takes the whole project, whatever has changed.
  [[nodiscard]] bool takes_all() const;
  /// See `ProjectContext::narrowed_to`.
  [[nodiscard]] std::optional<Nodes> narrowed_to() const;
  /// Whether the selection could reach tests of a group that is not listed yet.
  [[nodiscard]] bool may_select(const Node& group) const;
  /// False if `--grep` matches no name in the tree, and the sources show none that is computed.
  [[nodiscard]] bool may_match_names() const;

  void explain_absence_with(WhyAbsent why_absent) { m_why_absent = why_absent; }
  /// Resolves the selection in a group that has just been listed, and gives the tests to run.
  Nodes select_in(const Node& group);
  /// After the last group has been listed: no program has what is still provisional.
  void leave_out_the_rest();
  /// For a group that will not be listed: all that is selected in it is due.
  void mark_due(const Node& scope);
  /// Removes tests, which then err only if nothing else ran.
  void withdraw(const Nodes& tests);
  /// Whether a test is only a guess of the source's and of the selection's.
  [[nodiscard]] bool is_optional(const Node& test) const { return m_optional.contains(&test); }
  /// Whether a test only runs to show which of its subtests `--grep` matches.
  [[nodiscard]] bool is_searched(const Node& test) const { return m_searched.contains(&test); }
  /// For a test that the project's own code or flags keep from running. It is skipped, unless the
  /// user asked for that very test.
  [[nodiscard]] TestResult left_out(const Node& test, std::string why) const;

  /// Errs the selected tests within `scope`, or notes its refusal.
  void take_problem(const Node& scope, const Problem& problem);
  [[nodiscard]] Strings refusals() const;
  void publish_refusals();
  /// Gives this result to each test that is due and has none.
  void sweep(const TestResult& result);

  /// All that has been selected so far.
  [[nodiscard]] const Picks& picks() const { return m_picks; }
  /// See `ProjectContext::named`.
  [[nodiscard]] Nodes named() const;
  [[nodiscard]] Strings ids() const;
  /// Why tests that the source suggests did not run; empty if all did.
  [[nodiscard]] const std::string& absence() const { return m_absence; }
  /// Whether it has spared selected tests, or left them to other shards.
  [[nodiscard]] bool has_left_any() const;
  [[nodiscard]] bool has_exclusions() const {
    return !m_selection.excluded.empty() || m_context.selection.sifts();
  }
  [[nodiscard]] bool has_failed_to_build() const { return m_has_failed_to_build; }

 private:
  [[nodiscard]] const Node& root() const { return m_loaded.tree->root(); }
  [[nodiscard]] Picks select(const Selection& selection, const Node* scope = nullptr) const;
  [[nodiscard]] std::optional<Selection> selection_for(const Node& scope) const;
  /// Those that fit the purpose, and fall to this shard.
  [[nodiscard]] std::vector<Pick> runnable(const std::vector<Pick>& picks) const;
  [[nodiscard]] Nodes tests_of(const Selection& selection) const;
  [[nodiscard]] Nodes due_within(const Node& scope) const;
  [[nodiscard]] bool is_in_share(const Node& test) const;
  [[nodiscard]] bool has_spared() const { return m_affected && !m_affected->spared.empty(); }
  [[nodiscard]] bool would_reach(const Node& program) const;
  void choose_after_all(const Choices& choices);
  Picks resolve(const Node& scope);
  void explain_choice(const Nodes& tests);
  void fail(const Node& scope, const TestResult& result);

  RunContext& m_context;
  LoadedProject& m_loaded;
  ResultPublisher& m_results;
  Selection m_selection;
  /// Made when the first group is asked about, by when the exclusions are settled.
  mutable std::optional<ExclusionIndex> m_exclusions;
  std::optional<AffectedTests> m_affected;
  WhyAbsent m_why_absent;
  Picks m_picks;
  /// The scopes in which the selection has been resolved.
  std::unordered_set<const Node*> m_resolved;
  Nodes m_due;
  std::unordered_set<const Node*> m_optional;
  std::unordered_set<const Node*> m_searched;
  std::unordered_set<const Node*> m_explained;
  std::vector<std::pair<const Node*, std::string>> m_refusals;
  std::string m_absence;
  /// Nothing has been listed, so the sweep goes by the tree as it is.
  bool m_is_untouched = true;
  bool m_has_failed_to_build = false;
};

}  // namespace assay
