#include "engine/watch/rerun_loop.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// A save is several events. This much silence ends it.
constexpr Duration k_quiet_time = std::chrono::milliseconds(10);
/// A file that is written all the time must not hold the run back.
constexpr Duration k_longest_wait = std::chrono::milliseconds(500);
/// So many runs in a row, each set off from within the last, are a loop. People save sources that
/// often, but not data.
constexpr int k_max_chain_by_data = 3;
constexpr int k_max_chain_by_sources = 20;

/// libuv does not say when events were lost, which takes far more of them than this.
constexpr int k_max_trusted_events = 1000;

}  // namespace

RerunLoop::RerunLoop(std::string folder, Selection selection, RunOptions options, Client& client)
    : m_folder(std::move(folder)),
      m_selection(std::move(selection)),
      m_options(std::move(options)),
      m_client(client),
      m_watch(std::bind_front(&RerunLoop::take_event, this)) {
  m_options.is_watching = true;
}

bool RerunLoop::is_source(const std::string& file) const {
  const auto holds = [](const auto& test) { return std::ranges::any_of(all_ecosystems(), test); };
  return file == k_config_file ||
         (holds([&](const auto& ecosystem) { return ecosystem.source_rules->is_source(file); }) &&
          !holds([&](const auto& ecosystem) {
            return ecosystem.source_rules->is_built(m_root, file);
          }));
}

bool RerunLoop::has_new_content(const std::string& file) {
  const Result<std::string> text = read_file(join_path(m_root, file));
  const Hash content = text ? Hasher().add(*text).value() : k_no_hash;
  const auto [entry, is_new] = m_contents.try_emplace(file, content);
  return std::exchange(entry->second, content) != content || is_new;
}

void RerunLoop::take_event(const std::string& path) {
  const std::string file = shorten_path(path, m_root);
  const bool is_of_folder = m_watched.contains(path) || is_folder(path);
  if (is_within(path, m_state_folder) || name_of(path) == ".git") {
    return;
  }
  const bool is_listed = !m_inputs || m_inputs->is_listed(file, is_of_folder);
  const bool may_have_lost_events = ++m_events_since_folders == k_max_trusted_events;
  if (may_have_lost_events) {
    m_needs_folders = m_may_have_missed = true;
    m_woken.raise();
  }
  if (!is_listed && !m_inputs->is_recorded(file)) {
    return;
  }
  m_needs_folders =
      m_needs_folders || is_of_folder || is_one_of(name_of(file), {".gitignore", k_config_file});
  const bool is_code = is_listed && !is_of_folder && is_source(file);
  const bool is_news = (is_code || m_hand_edited.contains(file)) && has_new_content(file);
  if (m_running == nullptr && is_listed && !is_code && !is_of_folder && m_changed.empty()) {
    m_hand_edited.insert(file);
  }
  m_changed = file;
  m_has_source_changed = m_has_source_changed || is_news;
  m_last_event = Clock::now();
  // The last run of a loop goes on, or tests that write a source would never get a verdict.
  if (m_running != nullptr && is_news && m_chained < k_max_chain_by_sources &&
      !m_running->is_requested()) {
    m_running->request();
    m_client.on_superseded(file);
  }
  m_woken.raise();
}

void RerunLoop::rerun(Scope scope) {
  m_owed = scope;
  m_chained = 0;
  if (m_running != nullptr) {
    m_running->request();
  }
  m_woken.raise();
}

Task<> RerunLoop::await_quiet() {
  const auto latest = Clock::now() + k_longest_wait;
  for (auto now = Clock::now(); now < std::min(m_last_event + k_quiet_time, latest);
       now = Clock::now()) {
    co_await delay(m_last_event + k_quiet_time - now);
  }
}

/// Until no folder is new, since more can have come into one before it was watched.
Task<bool> RerunLoop::watch_folders() {
  bool has_any_added = false;
  while (std::exchange(m_needs_folders, false)) {
    m_events_since_folders = 0;
    std::string root;
    std::string state_folder;
    std::unique_ptr<FollowedInputs> inputs;
    co_await offload([&] {
      // Without a workspace, only its configuration matters, which may be mended.
      root = real_path(m_folder).value_or(m_folder);
      state_folder = join_path(root, StateFolder::k_default_name);
      if (const auto workspace = Workspace::open(m_folder)) {
        state_folder = (*workspace)->state_folder();
        inputs = std::make_unique<FollowedInputs>(**workspace);
      }
    });
    m_root = root;
    m_state_folder = state_folder;
    m_inputs = std::move(inputs);
    const Strings folders = m_inputs ? m_inputs->folders() : Strings{root};
    m_watched = {folders.begin(), folders.end()};
    const Result<bool> has_added = m_watch.watch(folders);
    has_any_added = has_any_added || has_added.value_or(false);
    m_needs_folders = m_needs_folders || has_added.value_or(false);
    const std::string problem = has_added ? "" : has_added.error().message;
    if (std::exchange(m_watch_problem, problem) != problem && !problem.empty()) {
      m_client.on_warning(problem);
    }
  }
  co_return has_any_added;
}

Task<> RerunLoop::take_turn() {
  const std::optional<Scope> owed = std::exchange(m_owed, std::nullopt);
  Selection selection = m_selection;
  selection.failed = selection.failed || owed == Scope::failed;
  RunOptions options = m_options;
  if (owed.value_or(Scope::affected) == Scope::affected) {
    options.affected = {.runs_failures_first = true, .needs_change = !owed};
  }
  m_changed.clear();
  m_has_source_changed = m_may_have_missed = false;
  Cancellation cancellation;
  m_running = &cancellation;
  const std::optional<RunOutcome> outcome = co_await m_client.run(selection, options, cancellation);
  m_running = nullptr;
  const bool has_run = !outcome || outcome->has_begun;
  if (cancellation.is_requested() && !m_owed && (has_run || owed)) {
    m_owed = owed.value_or(Scope::affected);
  }
  if (has_run && !m_owed && !m_is_stopping) {
    // The run may have come upon new inputs.
    m_needs_folders = true;
    const bool has_added = co_await watch_folders();
    m_may_have_missed = m_may_have_missed || has_added;
  }
  m_chained = has_run && !m_changed.empty() ? m_chained + 1 : 0;
  if (is_looping()) {
    m_client.on_warning(fmt::format(
        "{} has changed in {} runs in a row, so assay waits for another change. If tests or builds "
        "write it, add it to .gitignore",
        m_changed, std::exchange(m_chained, 0)));
    m_changed.clear();
    m_may_have_missed = false;
    m_owed.reset();
  }
  m_is_busy = m_is_busy || has_run;
  if (m_is_busy && !m_owed && !m_may_have_missed && !m_is_stopping) {
    m_is_busy = false;
    m_client.on_waiting();
  }
}

bool RerunLoop::is_looping() const {
  return m_chained > (m_has_source_changed ? k_max_chain_by_sources : k_max_chain_by_data);
}

Task<> RerunLoop::run(Cancellation& stop) {
  const Cancellation::Watch stopping(stop, [this] {
    m_is_stopping = true;
    rerun(Scope::affected);
  });
  if (!m_owed) {
    co_await watch_folders();
  }
  while (!m_is_stopping) {
    if (!m_owed && m_changed.empty() && !m_may_have_missed) {
      co_await m_woken.wait();
      continue;
    }
    co_await await_quiet();
    co_await watch_folders();
    if (!m_is_stopping) {
      co_await take_turn();
    }
  }
}

}  // namespace assay
