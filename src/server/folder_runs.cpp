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

  RunRequest request{.folder = m_path,
                     .environment = own_environment(),
                     .overrides = settings->overrides,
                     .selection = order.selection,
                     .options = order.options,
                     .searches_for_tools = true,
                     .loads_every_project = static_cast<bool>(order.work)};
  if (!request.options.fuzz_budget) {
    request.options.fuzz_budget = settings->fuzz_budget;
  }
  const Service::Work work = order.work ? order.work : run_tests;
  co_return co_await m_service.run(std::move(request), feed, cancellation, work);
}

Task<> FolderRuns::expire_hosts() {
  while (!m_is_closing && m_service.sessions().expire(m_idle_limit)) {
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
  co_await m_service.sessions().close_all();
}

}  // namespace assay::server
