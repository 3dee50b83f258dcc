#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/process/command.hpp"
#include "model/changes/affected_reason.hpp"
#include "model/changes/coverage.hpp"
#include "model/run/debugging.hpp"
#include "model/run/left_out.hpp"
#include "model/tree/node.hpp"

namespace assay {

struct Diagnosis;

/// Counts leaves. A parent counts only for a failure that none of its children shows.
struct Summary {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t errored = 0;
  std::size_t skipped = 0;
  /// Included in `passed`.
  std::size_t flaky = 0;
  /// Those that failed or errored in quarantine. They are in no other count.
  std::size_t quarantined = 0;
  Duration duration{};
  std::vector<LeftOut> left_out;
  /// If the tests were shuffled.
  std::optional<int> seed;

  void add(const TestResult& result) {
    const std::array counts{&skipped, &passed, &failed, &errored};
    const bool is_excused = is_bad(result.verdict) && !result.fails_run();
    ++(is_excused ? quarantined : *counts.at(static_cast<std::size_t>(result.verdict)));
    flaky += result.flaky ? 1 : 0;
  }
  [[nodiscard]] std::size_t total() const {
    return passed + failed + errored + skipped + quarantined;
  }
};

/// The editor in which tests run.
struct EditorVersion {
  /// "code-server", "desktop".
  std::string name;
  /// Of VS Code.
  std::string version;
  /// "server" or "desktop".
  std::string back_end;
  /// The version that was wanted, if this is another.
  std::string asked;

  [[nodiscard]] std::string title() const { return "VS Code " + version + " (" + name + ")"; }
};

/// A command that would mend or improve the workspace, for the user to agree to.
struct SuggestedFix {
  /// It names the command.
  std::string message;
  /// A word or two, for a button.
  std::string action;
  Command command;
  /// Nothing is wrong without it, so a workspace gets it only once.
  bool is_hint = false;
};

/// Follows a run. Events come from one thread, in the order in which they happened.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  /// Comes first, unless the run finds that it has no reason to take place.
  virtual void on_begin() {}
  /// Comes before the result of each test that `--affected` has chosen.
  virtual void on_choice(const Node& /*test*/, const AffectedReason& /*cause*/) {}
  /// Work on a node has begun: a step such as "building", or with no `step`, the test itself.
  virtual void on_busy(const Node& /*node*/, std::string_view /*step*/) {}
  virtual void on_idle(const Node& /*node*/) {}
  /// What a test prints, as it comes; `test` is null outside any. Its result repeats it.
  virtual void on_output(const Node* /*test*/, std::string_view /*bytes*/) {}
  /// All that one process printed outside its tests, once it has ended. `has_failure` is also true
  /// if it was interrupted.
  virtual void on_stray_output(const Node& /*group*/, std::string_view /*text*/,
                               bool /*has_failure*/) {}
  virtual void on_progress(const Node& /*fuzz_target*/, const FuzzProgress& /*search*/) {}
  /// Comes about ten times a second.
  virtual void on_tick() {}
  /// Comes once for each node. `counted` says whether the summary counts it.
  virtual void on_result(const Node& /*node*/, const TestResult& /*result*/, bool /*counted*/) {}
  /// A project's tests have ended. It can still get results for those that never ran.
  virtual void on_project_end(const Node& /*root*/) {}
  /// What the search for the cause of a failure has come to.
  virtual void on_diagnosis(const Diagnosis& /*diagnosis*/) {}
  /// Comes before the results that a host gives for a group.
  virtual void on_host(const Node& /*group*/, const EditorVersion& /*host*/) {}
  virtual void on_debuggable(const Node& /*group*/, const DebugTarget& /*target*/) {}
  /// News of something that takes a while or needs the user: a download, a waiting debugger.
  virtual void on_notice(std::string_view /*message*/) {}
  /// Something that the user should know and that changes no verdict.
  virtual void on_warning(std::string_view /*message*/) {}
  /// What is no hint is also the message of an error.
  virtual void on_offer(const SuggestedFix& offer) {
    if (offer.is_hint) {
      on_notice(offer.message);
    }
  }
  /// Of the files that the run has measured, with what earlier runs add to them.
  virtual void on_coverage(const CoverageReport& /*report*/) {}
  virtual void on_summary(const Summary& /*summary*/) {}
  /// Comes instead of the summary, when a watch gives up a run or nothing can run.
  virtual void on_abandon() {}
  /// The nodes that it was told of are about to go.
  virtual void on_end() {}
};

}  // namespace assay
