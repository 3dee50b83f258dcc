#include "engine/fuzz/triage.hpp"

#include <algorithm>
#include <span>

#include "base/fs/paths.hpp"
#include "engine/fuzz/crasher_choice.hpp"

namespace assay {
namespace {

class Replays final : public RunObserver {
 public:
  explicit Replays(RunObserver& observer) : m_observer(observer) {}

  void on_result(const Node& node, const TestResult& result, bool /*counted*/) override {
    m_results[node.id] = result;
  }
  void on_busy(const Node& node, std::string_view step) override {
    if (!step.empty()) {
      m_observer.on_busy(node, step);
    }
  }
  void on_idle(const Node& node) override { m_observer.on_idle(node); }
  void on_warning(std::string_view message) override { m_observer.on_warning(message); }

  /// A target that stops before its seeds, as it does for a malformed file, has the reason.
  [[nodiscard]] std::optional<TestResult> of(const Crasher& crasher) const {
    const auto own = m_results.find(crasher.id());
    if (own == m_results.end()) {
      return std::nullopt;
    }
    TestResult result = own->second;
    if (const auto target = m_results.find(crasher.target->id); result.reason == Reason::not_run &&
                                                                target != m_results.end() &&
                                                                !target->second.message.empty()) {
      result.message = target->second.message;
      result.output = target->second.output;
    }
    return result;
  }

 private:
  RunObserver& m_observer;
  std::map<std::string, TestResult> m_results;
};

class Promoter {
 public:
  Promoter(CrasherChoice& choice, const RunScope& scope, IsUnsaved is_unsaved)
      : m_choice(choice), m_scope(scope), m_is_unsaved(std::move(is_unsaved)) {}

  void pass_over_committed(CrasherChoice::Target& target) {
    std::erase_if(target.crashers, [&](const Crasher& crasher) {
      if (!crasher.is_pending && m_choice.names(crasher)) {
        promotions.push_back({crasher, fail("git tracks it, so it is a seed already. To move it "
                                            "into the source, run `git rm --cached` on it first")});
      }
      return !crasher.is_pending;
    });
  }

  Task<> promote(CrasherChoice::Target& target) {
    std::erase_if(target.crashers, [&](const Crasher& crasher) {
      if (!crasher.input) {
        promotions.push_back({crasher, fail(crasher.input.error())});
      }
      return !crasher.input;
    });
    // One check serves them all, unless one of them is at fault.
    if (target.crashers.size() > 1) {
      const Result<> added = co_await add_seeds(target, target.crashers);
      if (added) {
        co_return;
      }
    }
    for (const Crasher& crasher : target.crashers) {
      const std::span<const Crasher> alone(&crasher, 1);
      const Result<> added = co_await add_seeds(target, alone);
      if (!added) {
        promotions.push_back({crasher, fail(added.error())});
      }
    }
  }

  std::vector<Promotion> promotions;

 private:
  Task<Result<>> add_seeds(const CrasherChoice::Target& target, std::span<const Crasher> crashers) {
    const std::string& file = target.node->location.file;
    if (m_is_unsaved && m_is_unsaved(file)) {
      co_return fail("{} has unsaved changes: save it first", file);
    }
    SourceTexts texts(m_scope.workspace.root());
    const Result<CorpusOwner> owner = m_choice.owner_of(target, texts);
    const Result<SeedEdits> seed_edits = owner.and_then(
        [&](const CorpusOwner& known) { return target.corpus().add_seeds(known, crashers); });
    if (!seed_edits) {
      co_return fail(seed_edits.error());
    }
    const std::string text = edited(std::string(owner->text), seed_edits->edits);
    const Result<> checked = co_await target.corpus().check(*owner, text);
    if (const Result<> written =
            checked.and_then([&] { return texts.apply({{file, seed_edits->edits}}); });
        !written) {
      co_return written;
    }
    for (std::size_t index = 0; index < crashers.size(); ++index) {
      promotions.push_back({crashers[index], retire(*target.project, crashers[index]).map([&] {
                              return Location{file, seed_edits->lines[index]};
                            })});
    }
    co_return Result<>();
  }

  [[nodiscard]] Result<> retire(const LoadedProject& project, const Crasher& crasher) const {
    const std::string path = join_path(m_scope.workspace.root(), crasher.file);
    remove_all(path);
    if (status_of(path)) {
      return fail("its seed is written, but the file cannot be removed");
    }
    const std::string top = join_path(m_scope.workspace.root(), project.project.name.folder);
    for (std::string folder(parent_of(path));
         normal_path(folder) != normal_path(top) && remove_empty_folder(folder);) {
      folder = std::string(parent_of(folder));
    }
    project.tree->retract_children(*crasher.target,
                                   [&](const Node& seed) { return seed.id == crasher.id(); });
    m_scope.workspace.store().put_changes(project.id(), project.tree->take_changes());
    return {};
  }

  CrasherChoice& m_choice;
  const RunScope& m_scope;
  IsUnsaved m_is_unsaved;
};

/// Gives each its `input` and its `replay`.
Task<Result<>> examine(WarmState& warm_state, const RunScope& scope, const RunOptions& options,
                       CrasherChoice& choice) {
  std::vector<CrasherChoice::Target>& targets = choice.targets();
  if (targets.empty()) {
    co_return Result<>();
  }
  for (CrasherChoice::Target& target : targets) {
    co_await choice.decode(target);
  }
  Selection seeds{.purpose = Purpose::test};
  for (const CrasherChoice::Target& target : targets) {
    for (const Crasher& crasher : target.crashers) {
      target.project->tree->confirm(*target.node, {.key = std::string(name_of(crasher.file))});
      seeds.selectors.push_back({.text = crasher.id()});
    }
  }
  std::vector<LoadedProject> projects;
  for (LoadedProject& project : scope.projects) {
    if (std::ranges::count(targets, &project, &CrasherChoice::Target::project) > 0) {
      projects.push_back({project.ecosystem, project.project, project.tree});
    }
  }
  Replays replays(scope.observer);
  const RunScope run{scope.workspace, projects, seeds, options, replays, scope.cancellation};
  const Result<RunOutcome> outcome = co_await run_tests(warm_state, run);
  for (CrasherChoice::Target& target : targets) {
    for (Crasher& crasher : target.crashers) {
      crasher.replay = replays.of(crasher);
      const std::string objection =
          target.corpus().objection_to(crasher, crasher.replay.value_or(TestResult()).output);
      if (crasher.input && !objection.empty()) {
        crasher.input = fail("{}", objection);
      }
    }
  }
  co_return outcome.map([](const RunOutcome&) {});
}

}  // namespace

Task<Result<CrasherOutcome<Crasher>>> triage(WarmState& warm_state, const RunScope& scope) {
  CrasherChoice choice(warm_state, scope);
  Result<> done = co_await choice.choose();
  if (done) {
    done = co_await examine(warm_state, scope, scope.options, choice);
  }
  if (!done) {
    co_return fail(done.error());
  }
  CrasherOutcome<Crasher> outcome{.unmatched = choice.unmatched(),
                                  .interrupted = scope.cancellation.is_requested()};
  for (const CrasherChoice::Target& target : choice.targets()) {
    std::ranges::copy_if(target.crashers, std::back_inserter(outcome.findings),
                         [&](const Crasher& crasher) {
                           return crasher.is_pending || choice.names(crasher) ||
                                  crasher.state() == Crasher::State::failing ||
                                  crasher.state() == Crasher::State::malformed;
                         });
  }
  co_return outcome;
}

Task<Result<CrasherOutcome<Promotion>>> promote(WarmState& warm_state, const RunScope& scope,
                                                IsUnsaved is_unsaved) {
  CrasherChoice choice(warm_state, scope);
  const Result<> chosen = co_await choice.choose();
  if (!chosen) {
    co_return fail(chosen.error());
  }
  Promoter promoter(choice, scope, std::move(is_unsaved));
  std::ranges::for_each(choice.targets(),
                        std::bind_front(&Promoter::pass_over_committed, &promoter));
  std::erase_if(choice.targets(), [](const auto& target) { return target.crashers.empty(); });
  // Only the target itself can tell whether it takes such values. A hang is no reason to wait.
  RunOptions briefly = scope.options;
  briefly.timeout = std::chrono::seconds(10);
  if (const Result<> examined = co_await examine(warm_state, scope, briefly, choice); !examined) {
    co_return fail(examined.error());
  }
  for (CrasherChoice::Target& target : choice.targets()) {
    if (!scope.cancellation.is_requested()) {
      co_await promoter.promote(target);
    }
  }
  co_return CrasherOutcome<Promotion>{std::move(promoter.promotions), choice.unmatched(),
                                      scope.cancellation.is_requested()};
}

}  // namespace assay
