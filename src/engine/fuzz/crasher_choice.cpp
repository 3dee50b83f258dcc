#include "engine/fuzz/crasher_choice.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "engine/fuzz/corpus_files.hpp"
#include "model/run/picking.hpp"

namespace assay {

bool CrasherChoice::names(const Crasher& crasher) const {
  return std::ranges::any_of(m_scope.selection.selectors, [&](const Selector& selector) {
    return selector.path.empty() ? selector.text == crasher.id() : selector.path == crasher.file;
  });
}

/// Folders above the project are left to `select`, which heeds --grep.
bool CrasherChoice::is_chosen_by_file(const Crasher& crasher) {
  const std::string_view project = parent_of(crasher.target->location.file);
  const std::vector<Selector>& selectors = m_scope.selection.selectors;
  bool is_chosen = false;
  for (std::size_t index = 0; index < selectors.size(); ++index) {
    const std::string& path = selectors[index].path;
    if (path.empty() ? selectors[index].text == crasher.id()
                     : is_within(crasher.file, path) && !is_within(project, path)) {
      m_matched.insert(index);
      is_chosen = true;
    }
  }
  return is_chosen;
}

Task<Result<>> CrasherChoice::choose_in(LoadedProject& project) {
  const Picks picks = select(m_scope.selection, *project.tree, project.project.name);
  m_matched.insert(picks.matched_selectors.begin(), picks.matched_selectors.end());
  const Corpus* corpus = project.ecosystem->corpus.get();
  if (corpus == nullptr) {
    co_return Result<>();
  }
  std::set<std::string> folders;
  const std::vector<Pick> whole{{&project.tree->root(), Intent::implied}};
  for (const Pick& each : runnable(whole, Purpose::fuzz)) {
    // A package and its external test package can both declare a name.
    if (!folders.insert(corpus->folder_of(*each.node)).second) {
      continue;
    }
    auto crashers =
        co_await crashers_of(m_context->root(), *corpus, *each.node, m_context->environment());
    if (!crashers) {
      co_return fail(crashers.error());
    }
    std::erase_if(*crashers, [&](const Crasher& crasher) {
      return !is_chosen_by_file(crasher) && std::ranges::none_of(picks.nodes, [&](Pick pick) {
        return each.node->is_within(*pick.node) || pick.node->id == crasher.id();
      });
    });
    if (!crashers->empty()) {
      m_targets.push_back({&project, each.node, std::move(*crashers)});
    }
  }
  co_return Result<>();
}

Task<Result<>> CrasherChoice::choose() {
  if (m_scope.projects.empty()) {
    co_return Result<>();
  }
  Workspace& workspace = m_scope.workspace;
  auto folders = RunFolders::make(workspace.state(), workspace.environment());
  if (!folders) {
    co_return fail(folders.error());
  }
  m_folders = std::move(*folders);
  m_context = std::make_unique<RunContext>(m_survey, m_warm_state, m_scope.selection,
                                           m_scope.options, *m_folders, m_scope.observer);
  m_watch = std::make_unique<Cancellation::Watch>(
      m_scope.cancellation, [this] { m_context->supervisor.stop(Supervisor::Stop::all); });
  for (LoadedProject& project : m_scope.projects) {
    const Result<> chosen = co_await choose_in(project);
    if (!chosen) {
      co_return chosen;
    }
  }
  co_return Result<>();
}

Result<CorpusOwner> CrasherChoice::owner_of(const Target& target, SourceTexts& texts) {
  return texts.read(target.node->location.file).map([&](std::string_view text) {
    return CorpusOwner{*m_context, target.project->project,
                       m_scope.workspace.settings(*target.project->ecosystem), *target.node, text};
  });
}

Task<> CrasherChoice::decode(Target& target) {
  SourceTexts texts(m_context->root());
  const Result<CorpusOwner> owner = owner_of(target, texts);
  if (owner) {
    co_await target.corpus().decode(*owner, target.crashers);
    co_return;
  }
  for (Crasher& crasher : target.crashers) {
    crasher.input = fail(owner.error());
  }
}

}  // namespace assay
