#include "engine/verify/verify.hpp"

#include <numeric>

#include "base/fs/paths.hpp"
#include "engine/run/participation.hpp"
#include "engine/run/run_folders.hpp"
#include "engine/verify/differences.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

/// A test that fails half of the time then passes for a real difference once in 16 times.
constexpr int k_reruns = 2;

class VerdictLog final : public RunObserver {
 public:
  explicit VerdictLog(RunObserver& user) : m_user(user) {}

  void on_result(const Node& node, const TestResult& result, bool /*counted*/) override {
    verdicts[node.id] = {result.verdict, result.reason};
  }
  void on_warning(std::string_view message) override { m_user.on_warning(message); }

  OwnVerdicts verdicts;

 private:
  RunObserver& m_user;
};

bool is_same(const Difference& one, const Difference& other) {
  return std::tie(one.type, one.id, one.native, one.own) ==
         std::tie(other.type, other.id, other.native, other.own);
}

class Verifier {
 public:
  Verifier(WarmState& warm_state, const RunScope& scope, RunFolders& folders)
      : m_warm_state(warm_state),
        m_scope(scope),
        m_workspace(scope.workspace),
        m_folders(folders) {}

  Task<Result<RunOutcome>> run(Verification& verification) {
    if (const Result<> planned = plan(); !planned) {
      co_return fail(planned.error());
    }
    RunOutcome outcome{.unmatched = m_scope.selection.unmatched(m_matched),
                       .has_projects = !m_scope.projects.empty()};
    if (m_plans.empty() || !outcome.unmatched.empty()) {
      co_return outcome;
    }
    m_scope.observer.on_notice(
        "The tests run twice: with each project's own command, and then with assay.");
    std::vector<std::size_t> all(m_plans.size());
    std::iota(all.begin(), all.end(), 0);
    Result<Verification> first = co_await compare(all);
    Result<> done = first.map([&](Verification& found) { verification = std::move(found); });
    for (int round = 0; done && round < k_reruns &&
                        verification.agreement() == Agreement::differs && !is_cancelled();
         ++round) {
      done = co_await sort_out_flakes(verification);
    }
    outcome.interrupted = is_cancelled();
    outcome.has_spared = true;
    co_return done || outcome.interrupted ? Result<RunOutcome>(outcome) : fail(done.error());
  }

 private:
  [[nodiscard]] bool is_cancelled() const { return m_scope.cancellation.is_requested(); }

  Result<> plan() {
    for (const Ecosystem& ecosystem : all_ecosystems()) {
      NativeRequest request{{},
                            m_scope.selection,
                            m_workspace.files(),
                            m_workspace.environment(),
                            m_workspace.settings(ecosystem, m_scope.options),
                            [this] { return make_folder(); }};
      for (const LoadedProject& loaded : m_scope.projects) {
        const Picks picks = loaded.ecosystem == &ecosystem
                                ? select(m_scope.selection, *loaded.tree, loaded.project.name)
                                : Picks();
        m_matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
        if (loaded.ecosystem == &ecosystem && takes_part(loaded, m_scope.selection, picks)) {
          request.projects.push_back(&loaded.project);
        }
      }
      if (Result<> added = add_plans(ecosystem, request); !added) {
        return added;
      }
    }
    return {};
  }

  Result<> add_plans(const Ecosystem& ecosystem, const NativeRequest& request) {
    const auto plans = ecosystem.native_tests == nullptr ? std::vector<NativeTests>()
                                                         : ecosystem.native_tests(request);
    if (!plans) {
      return fail(plans.error());
    }
    std::set<const Project*> planned;
    for (const NativeTests& tests : *plans) {
      planned.insert(tests.projects.begin(), tests.projects.end());
      m_plans.push_back(tests);
    }
    for (const Project* project : request.projects) {
      if (!planned.contains(project)) {
        m_scope.observer.on_warning(fmt::format(
            "{} has no test command of its own, so it is not verified", project->label));
      }
    }
    return {};
  }

  std::string make_folder() {
    std::string folder = m_folders.scratch_path("native");
    static_cast<void>(make_folders(folder));  // The command reports its absence.
    return folder;
  }

  /// The user's own selection, where that is what it comes to, so that the run is a usual one.
  [[nodiscard]] Selection selection_for(const std::vector<std::size_t>& chosen) const {
    Selection selection{.purpose = Purpose::test};
    bool is_as_given = true;
    for (const std::size_t index : chosen) {
      for (const Project* project : m_plans[index].projects) {
        selection.selectors.push_back({.text = project_id(project->name)});
        is_as_given = is_as_given && m_scope.selection.takes_whole(project->name.folder);
      }
    }
    return is_as_given && selection.selectors.size() == m_scope.projects.size() ? m_scope.selection
                                                                                : selection;
  }

  Task<Result<Verification>> compare(const std::vector<std::size_t>& chosen) {
    std::vector<NativeOutcome> outcomes;
    for (const std::size_t index : chosen) {
      Result<NativeOutcome> outcome =
          co_await run_native_tests(m_plans[index], m_workspace.root(), m_scope.cancellation);
      if (!outcome || is_cancelled()) {
        co_return fail(outcome ? Error() : outcome.error());
      }
      outcomes.push_back(std::move(*outcome));
    }
    const auto start = Clock::now();
    const Selection selection = selection_for(chosen);
    VerdictLog log(m_scope.observer);
    const RunScope scope{m_workspace, m_scope.projects,    selection, m_scope.options,
                         log,         m_scope.cancellation};
    const Result<RunOutcome> own = co_await run_tests(m_warm_state, scope);
    Verification verification{.duration = Clock::now() - start};
    if (!own) {
      m_scope.observer.on_warning(own.error().message);
    }
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      const std::vector<LoadedProject> projects = copies_of(m_plans[chosen[at]]);
      if (!own) {
        log.verdicts[projects.front().id()] = {Verdict::errored};
      }
      verification.commands.push_back(compare_results(m_plans[chosen[at]], outcomes[at],
                                                      log.verdicts, projects, m_workspace.root()));
    }
    co_return verification;
  }

  /// With trees of their own.
  std::vector<LoadedProject> copies_of(const NativeTests& tests) {
    std::vector<LoadedProject> copies;
    for (const LoadedProject& loaded : m_scope.projects) {
      if (std::ranges::count(tests.projects, &loaded.project) > 0) {
        copies.push_back(loaded);
        copies.back().tree =
            std::make_shared<Tree>(loaded.id(), loaded.project.label, loaded.tree->scans(),
                                   loaded.tree->records(), loaded.ecosystem->linker);
      }
    }
    return copies;
  }

  Task<Result<>> sort_out_flakes(Verification& verification) {
    std::vector<std::size_t> doubtful;
    for (std::size_t index = 0; index < m_plans.size(); ++index) {
      if (verification.commands[index].agreement() == Agreement::differs) {
        doubtful.push_back(index);
      }
    }
    m_scope.observer.on_notice("They differ, so both run again, to tell whether a test is flaky.");
    const Result<Verification> again = co_await compare(doubtful);
    for (std::size_t at = 0; again && at < doubtful.size(); ++at) {
      for (Difference& difference : verification.commands[doubtful[at]].differences) {
        difference.is_flaky = difference.is_flaky ||
                              std::ranges::none_of(again->commands[at].differences,
                                                   std::bind_front(is_same, std::cref(difference)));
      }
    }
    co_return again.map([](const Verification&) {});
  }

  WarmState& m_warm_state;
  const RunScope& m_scope;
  Workspace& m_workspace;
  RunFolders& m_folders;
  std::vector<NativeTests> m_plans;
  std::set<std::size_t> m_matched;
};

}  // namespace

Task<Result<RunOutcome>> verify_tests(Verification& verification, WarmState& warm_state,
                                      const RunScope& scope) {
  const auto folders = RunFolders::make(scope.workspace.state(), scope.workspace.environment());
  if (!folders) {
    co_return fail(folders.error());
  }
  Verifier verifier(warm_state, scope, **folders);
  co_return co_await verifier.run(verification);
}

}  // namespace assay
