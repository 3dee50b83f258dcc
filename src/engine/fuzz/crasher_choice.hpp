#pragma once

#include <memory>
#include <vector>

#include "engine/run/run.hpp"
#include "engine/run/run_context.hpp"
#include "engine/workspace/source_edits.hpp"
#include "interfaces/capabilities/fuzzing.hpp"

namespace assay {

/// The corpus files that a request selects, with the services to work on them.
class CrasherChoice {
 public:
  struct Target {
    LoadedProject* project = nullptr;
    const Node* node = nullptr;
    std::vector<Crasher> crashers;

    [[nodiscard]] const Corpus& corpus() const { return *project->ecosystem->corpus; }
  };

  CrasherChoice(WarmState& warm_state, const RunScope& scope)
      : m_warm_state(warm_state), m_scope(scope) {}

  Task<Result<>> choose();
  /// Gives each of a target's crashers its `input`.
  Task<> decode(Target& target);
  Result<CorpusOwner> owner_of(const Target& target, SourceTexts& texts);

  std::vector<Target>& targets() { return m_targets; }
  /// Whether a selector is of that very file.
  [[nodiscard]] bool names(const Crasher& crasher) const;
  [[nodiscard]] std::vector<Selector> unmatched() const {
    return m_scope.selection.unmatched(m_matched);
  }

 private:
  Task<Result<>> choose_in(LoadedProject& project);
  bool is_chosen_by_file(const Crasher& crasher);

  WarmState& m_warm_state;
  const RunScope& m_scope;
  FileSurvey m_survey{m_scope.workspace};
  std::unique_ptr<RunFolders> m_folders;
  std::unique_ptr<RunContext> m_context;
  std::unique_ptr<Cancellation::Watch> m_watch;
  std::vector<Target> m_targets;
  std::set<std::size_t> m_matched;
};

}  // namespace assay
