#include "server/folder_runs.hpp"

#include "server/settings.hpp"

namespace assay::server {
namespace {

constexpr int k_checks_per_idle_limit = 10;

}  // namespace

Task<Result<RunOutcome>> FolderRuns::run(const RunOrder& order, RunFeed& feed,
                                         Cancellation& cancellation) {
  if (!m_client.is_trusted()) {
    co_return fail(
        "this workspace is not trusted, so its tests are only listed: trust it to run them");
  }
  if (m_is_closing) {
    co_return RunOutcome{.interrupted = true};
  }
  m_running.insert(&cancellation);
  Result<RunOutcome> outcome = co_await carry_out(order, feed, cancellation);
  m_running.erase(&cancellation);
  m_changed.raise();
  if (!std::exchange(m_is_expiring, true)) {
    m_expiry.start(expire_hosts());
  }
  co_return outcome;
}

Task<Result<RunOutcome>> FolderRuns::carry_out(const RunOrder& order, RunFeed& feed,
                                               Cancellation& cancellation) {
  const Json section = co_await m_client.settings_of(m_uri, cancellation);
  const auto settings = read_settings(section);
  if (!settings) {
    co_return fail(settings.error());
  }
  if (cancellation.is_requested()) {
    co_return RunOutcome{.interrupted = true};
  }
  m_idle_limit = settings->idle_limit;

  Result<std::unique_ptr<Workspace>> workspace;
  std::vector<LoadedProject> projects;
  co_await offload([&] {
    workspace = Workspace::open(m_path, settings->overrides);
    if (workspace) {
      projects = (*workspace)->load(order.work ? Selection() : order.selection);
    }
  });
  if (!workspace) {
    co_return fail(workspace.error());
  }
  co_await m_tools.complete(**workspace, projects);
  RunOptions options = order.options;
  options.fuzz_budget = options.fuzz_budget ? options.fuzz_budget : settings->fuzz_budget;
  const RunRequest request{**workspace, projects, order.selection, options, feed, cancellation};
  const RunOrder::Work work = order.work ? order.work : run_tests;
  Result<RunOutcome> outcome = co_await work(m_warm_state, request);
  feed.flush();
  co_await offload([&] {
    projects.clear();
    workspace->reset();
  });
  co_return outcome;
}

Task<> FolderRuns::expire_hosts() {
  while (!m_is_closing && m_warm_state.sessions.expire(m_idle_limit)) {
    const Ticker timer(m_idle_limit / k_checks_per_idle_limit, [this] { m_changed.raise(); });
    co_await m_changed.wait();
  }
  m_is_expiring = false;
}

Task<> FolderRuns::close() {
  m_is_closing = true;
  for (Cancellation* run : m_running) {
    run->request();
  }
  while (!m_running.empty()) {
    co_await m_changed.wait();
  }
  m_changed.raise();
  co_await m_expiry.join();
  co_await m_warm_state.sessions.close_all();
}

}  // namespace assay::server
