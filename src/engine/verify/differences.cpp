#include "engine/verify/differences.hpp"

#include <map>
#include <set>

#include "engine/ci/result_matcher.hpp"

namespace assay {
namespace {

using Type = Difference::Type;

/// Other tools do not tell an error from a failure.
Verdict as_native(Verdict verdict) {
  return std::min(verdict, Verdict::failed);
}

class DifferenceFinder {
 public:
  DifferenceFinder(const NativeTests& plan, const OwnVerdicts& own,
                   const std::vector<LoadedProject>& projects)
      : m_plan(plan), m_own(own), m_projects(projects) {}

  CommandComparison find(const NativeOutcome& native, const std::string& root) {
    m_account = native.account;
    for (const LoadedProject& project : m_projects) {
      m_worst = std::max(m_worst, worst_within(project.tree->root()));
    }
    m_account.has_own_results = m_worst.has_value();
    const bool fails_here = m_worst && is_bad(*m_worst);
    if (const bool fails_there = m_account.exit_code != 0; fails_there != fails_here) {
      add(Type::exit_code, m_projects.front().tree->root(),
          fails_there ? Verdict::failed : Verdict::passed,
          fails_here ? Verdict::failed : Verdict::passed);
    }
    if (m_account.named_tests.value_or(0) == 0) {
      return std::move(m_account);
    }
    ResultMatcher matcher(m_projects, root, [this](const Node& node, const ReportedTest& test) {
      const std::optional<Verdict> own = own_verdict(node);
      return own && as_native(*own) == as_native(test.result.verdict);
    });
    for (const ImportedRun& report : native.reports) {
      std::ranges::for_each(matcher.place(report), std::bind_front(&DifferenceFinder::take, this));
    }
    for (const LoadedProject& project : m_projects) {
      note_errors(project.tree->root());
      compare_within(project.tree->root(), *project.ecosystem->report_names, false);
    }
    return std::move(m_account);
  }

 private:
  [[nodiscard]] std::optional<Verdict> own_verdict(const Node& node) const {
    const auto found = m_own.find(node.id);
    return found == m_own.end() ? std::nullopt : std::optional(found->second.verdict);
  }

  [[nodiscard]] std::optional<Verdict> worst_within(const Node& node) const {
    std::optional<Verdict> worst = own_verdict(node);
    for (const Node* child : node.children) {
      worst = std::max(worst, worst_within(*child));
    }
    return worst;
  }

  void note_errors(const Node& root) {
    if (worst_within(root) == Verdict::errored) {
      m_errored_parts.insert(&root);
    }
    for (const Node* part : root.children) {
      if (std::max(own_verdict(root), worst_within(*part)) == Verdict::errored) {
        m_errored_parts.insert(part);
      }
    }
  }

  void add(Type type, const Node& node, std::optional<Verdict> native, std::optional<Verdict> own) {
    m_account.differences.push_back({type, node.id, node.path(), native, own});
  }

  /// Tools report a failed hook or build by a name of its own, where assay has an error for the
  /// tests that it concerns.
  [[nodiscard]] bool is_test(const ReportedTest& reported) const {
    return reported.kind != Kind::group &&
           (m_plan.stands_for_error == nullptr || !m_plan.stands_for_error(reported.name.name));
  }

  /// Whether the native command has failed where a crash could have kept it from this test.
  [[nodiscard]] bool may_have_given_up_before(const Node& test) const {
    const Node* part = &test;
    while (part->parent != nullptr &&
           (!m_plan.runs_parts_apart || part->parent->parent != nullptr)) {
      part = part->parent;
    }
    return m_account.exit_code != 0 && m_errored_parts.contains(part);
  }

  void take(const Placement& placed) {
    const Verdict verdict = as_native(placed.test->result.verdict);
    if (placed.home != nullptr) {
      m_native[placed.home].insert(verdict);
    } else if (!is_bad(verdict) || m_worst != Verdict::errored || is_test(*placed.test)) {
      add(Type::missing, *placed.shown, verdict, std::nullopt);
    }
  }

  /// MSTest reports a failed clean-up as a second result of a test, where assay has an error for
  /// its class.
  [[nodiscard]] Verdict verdict_among(const std::set<Verdict>& reported, const Node& node) const {
    const bool is_clean_up =
        node.parent != nullptr && own_verdict(*node.parent) == Verdict::errored &&
        own_verdict(node) == Verdict::passed && reported.contains(Verdict::passed);
    return is_clean_up ? Verdict::passed : *reported.rbegin();
  }

  void compare(const Node& node, Verdict native) {
    const std::optional<Verdict> own = node.kind == Kind::group ? std::nullopt : own_verdict(node);
    const std::optional<Verdict> verdict = own ? own : worst_within(node);
    if (!verdict) {
      add(Type::missing, node, native, std::nullopt);
    } else if (own && native == Verdict::skipped && m_own.at(node.id).reason == Reason::not_run &&
               may_have_given_up_before(node)) {
      // Vitest calls the tests behind a failed hook skipped.
      ++m_account.unreached_tests;
    } else if (own ? as_native(*own) != native : is_bad(*verdict) != is_bad(native)) {
      add(Type::different, node, native, verdict);
    }
  }

  /// `is_covered`: a test above it stands for it in the native tool's report.
  void compare_within(const Node& node, const ReportNameRules& naming, bool is_covered) {
    const auto native = m_native.find(&node);
    const std::optional<Verdict> own = own_verdict(node);
    if (native != m_native.end()) {
      compare(node, verdict_among(native->second, node));
      is_covered = is_covered || (node.parent != nullptr && !naming.names_every_part);
    } else if (!is_covered && node.children.empty() && own && own != Verdict::skipped &&
               !naming.names_of(node).empty()) {
      if (may_have_given_up_before(node)) {
        ++m_account.unreached_tests;
      } else {
        add(Type::extra, node, std::nullopt, own);
      }
    }
    for (const Node* child : node.children) {
      compare_within(*child, naming, is_covered);
    }
  }

  const NativeTests& m_plan;
  const OwnVerdicts& m_own;
  const std::vector<LoadedProject>& m_projects;
  std::optional<Verdict> m_worst;
  /// The projects, and their programs or files, in which something crashed or could not run.
  std::set<const Node*> m_errored_parts;
  std::map<const Node*, std::set<Verdict>> m_native;
  CommandComparison m_account;
};

}  // namespace

CommandComparison compare_results(const NativeTests& plan, const NativeOutcome& native,
                                  const OwnVerdicts& own,
                                  const std::vector<LoadedProject>& projects,
                                  const std::string& root) {
  return DifferenceFinder(plan, own, projects).find(native, root);
}

}  // namespace assay
