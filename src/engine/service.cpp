#include "engine/service.hpp"

namespace assay {

Task<Result<LoadedRun>> Service::load(RunRequest request) {
  Result<LoadedRun> loaded;
  co_await offload([&] {
    loaded = Workspace::open(request.folder, request.overrides, request.environment)
                 .map([&](std::unique_ptr<Workspace> workspace) {
                   Selection selection = workspace->expand(std::move(request.selection));
                   std::vector<LoadedProject> projects =
                       workspace->load(request.loads_every_project ? Selection() : selection);
                   return LoadedRun{std::move(workspace), std::move(projects), std::move(selection),
                                    std::move(request.options)};
                 });
  });
  if (loaded && request.searches_for_tools) {
    co_await m_tools.complete(*loaded->workspace, loaded->projects);
  }
  co_return loaded;
}

Task<Result<RunOutcome>> Service::run(LoadedRun& loaded, RunObserver& observer,
                                      Cancellation& cancellation, const Work& work) {
  const RunScope scope{*loaded.workspace, loaded.projects, loaded.selection,
                       loaded.options,    observer,        cancellation};
  co_return co_await work(m_warm_state, scope);
}

Task<Result<RunOutcome>> Service::run(RunRequest request, RunObserver& observer,
                                      Cancellation& cancellation, const Work& work) {
  Result<LoadedRun> loaded = co_await load(std::move(request));
  if (!loaded) {
    co_return fail(loaded.error());
  }
  Result<RunOutcome> outcome = co_await run(*loaded, observer, cancellation, work);
  observer.on_end();
  // Closing the store waits for its last writes.
  co_await offload([&] { *loaded = {}; });
  co_return outcome;
}

}  // namespace assay
