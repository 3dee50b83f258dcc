#include "engine/watch/snapshot_feed.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {
namespace {

/// A save is several events, and a switch of branch thousands.
constexpr Duration k_debounce = std::chrono::milliseconds(25);
/// Under a stream of changes, snapshots take at most one part in this many of the time.
constexpr int k_share_of_time = 5;

}  // namespace

SnapshotFeed::SnapshotFeed(std::string folder, Listener listener)
    : m_folder(std::move(folder)),
      m_listener(std::move(listener)),
      m_watch([this](const std::string& path) {
        const std::string& signal = m_snapshot->store_signal;
        // Merely reading the store writes to the files beside its signal.
        if (path == signal || parent_of(path) != parent_of(signal) ||
            !name_of(path).starts_with(Store::k_file_name)) {
          note_change();
        }
      }) {
  m_follower.start(follow());
}

void SnapshotFeed::note_change() {
  if (m_noted++ == m_seen) {
    m_woken.raise();
  }
}

Task<> SnapshotFeed::settle() {
  const std::uint64_t wanted = m_awaited = m_noted;
  while (m_seen < wanted && !m_is_closing) {
    m_woken.raise();
    co_await m_taken.wait();
  }
}

Task<> SnapshotFeed::close() {
  m_is_closing = true;
  m_woken.raise();
  co_await m_follower.join();
}

Task<> SnapshotFeed::follow() {
  co_await take(true);
  m_sketched.open();
  Clock::time_point next_turn;
  while (!m_is_closing) {
    if (m_seen == m_noted) {
      co_await m_woken.wait();
      continue;
    }
    co_await rest(std::max(k_debounce, next_turn - Clock::now()));
    const std::uint64_t noted = m_noted;
    const auto start = Clock::now();
    co_await take(false);
    next_turn = start + (Clock::now() - start) * k_share_of_time;
    m_seen = noted;
    m_taken.raise();
  }
  m_taken.raise();
}

Task<> SnapshotFeed::rest(Duration duration) {
  bool has_elapsed = false;
  const Ticker timer(duration, [&] {
    has_elapsed = true;
    m_woken.raise();
  });
  while (!has_elapsed && m_awaited <= m_seen && !m_is_closing) {
    co_await m_woken.wait();
  }
}

Task<> SnapshotFeed::take(bool only_sketch) {
  Result<Snapshot> taken;
  co_await offload([&] {
    taken = Workspace::open(m_folder).map([&](const std::unique_ptr<Workspace>& workspace) {
      return only_sketch ? sketch_of(*workspace) : snapshot_of(*workspace, *m_snapshot);
    });
  });
  if (!taken) {
    // Its configuration is there, and may be mended.
    watch({real_path(m_folder).value_or(m_folder)});
    m_listener(fail(taken.error()));
    co_return;
  }
  Strings folders = std::move(taken->folders);
  if (!taken->store_signal.empty()) {
    folders.emplace_back(parent_of(taken->store_signal));
  }
  watch(folders);
  if (!m_watch_problem.empty()) {
    taken->warnings.push_back(m_watch_problem);
  }
  m_snapshot = std::make_shared<const Snapshot>(std::move(*taken));
  m_listener(m_snapshot);
}

void SnapshotFeed::watch(const Strings& folders) {
  const Result<bool> has_added = m_watch.watch(folders);
  m_watch_problem = has_added ? "" : has_added.error().message;
  if (has_added.value_or(false)) {
    note_change();
  }
}

}  // namespace assay
