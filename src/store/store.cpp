// The store's connection and its writer thread. The queries are in queries.cpp.
#include "store/store.hpp"

#include "base/fs/files.hpp"
#include "store/database.hpp"
#include "store/schema.hpp"

namespace assay {
namespace {

constexpr std::chrono::milliseconds k_batch_interval{100};

}  // namespace

bool Store::is_store(const std::string& path) {
  // SQLite keeps the text of the schema near the start of the file, or at first in its log. Opening
  // it would write to a database that may be somebody else's.
  constexpr std::size_t k_start = std::size_t{1} << 20;
  return std::ranges::any_of(Strings{path, path + "-wal"}, [](const std::string& file) {
    return contains(read_start(file, k_start).value_or(""),
                    "CREATE TABLE revisions (project TEXT PRIMARY KEY");
  });
}

Store::Store(Error problem) : m_problem(std::move(problem.message)) {}

Store::Store(std::string path) : m_path(std::move(path)) {
  auto database = Database::open(m_path);
  const Result<> ready = database ? migrate(**database, migrations()) : fail(database.error());
  note(ready, "open");
  if (ready) {
    m_database = std::move(*database);
  }
}

Store::~Store() {
  flush();
}

void Store::note(const Result<>& outcome, std::string_view action) {
  if (!outcome && !m_problem) {
    m_problem = fmt::format(
        "cannot {} the store {} ({}). All else works, but results are not remembered. "
        "To start afresh, move the file away or set ASSAY_STATE_DIR",
        action, m_path, outcome.error().message);
  }
}

std::optional<std::string> Store::problem() {
  const std::lock_guard lock(m_database_mutex);
  return m_problem;
}

void Store::check() {
  std::string finding = "ok";
  read([&](Database& database) {
    database.query("PRAGMA quick_check(1)", [&](Database::Row& row) { finding = row.text(); });
  });
  const std::lock_guard lock(m_database_mutex);
  note(finding == "ok" ? Result<>() : fail("{}", finding), "read");
}

void Store::read(const Work& work) {
  const std::lock_guard lock(m_database_mutex);
  if (m_database) {
    work(*m_database);
    note(m_database->take_error(), "read");
  }
}

void Store::write(Work work) {
  revise({}, std::move(work));
}

void Store::revise(std::string_view project, Work work) {
  const std::lock_guard lock(m_queue_mutex);
  if (!project.empty() && !m_revised.contains(project)) {
    m_revised.emplace(project);
  }
  m_queue.push_back(std::move(work));
  if (!m_writer.joinable()) {
    m_writer = std::thread([this] { commit_queued(); });
  }
  if (m_queue.size() == 1) {
    m_wake.notify_one();
  }
}

void Store::flush() {
  if (!m_writer.joinable()) {
    return;
  }
  {
    const std::lock_guard lock(m_queue_mutex);
    m_flushing = true;
  }
  m_wake.notify_one();
  m_writer.join();
  m_flushing = false;
}

void Store::commit_queued() {
  for (;;) {
    std::unique_lock queue_lock(m_queue_mutex);
    m_wake.wait(queue_lock, [this] { return m_flushing || !m_queue.empty(); });
    m_wake.wait_for(queue_lock, k_batch_interval, [this] { return m_flushing; });
    const auto batch = std::exchange(m_queue, {});
    const auto revised = std::exchange(m_revised, {});
    queue_lock.unlock();
    if (batch.empty()) {
      return;
    }
    const std::lock_guard lock(m_database_mutex);
    // Writing into a damaged file could only add to the damage.
    if (!m_problem) {
      const auto committed = m_database->transaction([&] {
        for (const Work& work : batch) {
          work(*m_database);
        }
        for (const std::string& project : revised) {
          m_database->execute("REPLACE INTO revisions VALUES (?, random())", project);
        }
      });
      note(committed, "write to");
      if (committed && !revised.empty()) {
        // If this fails, editors miss the change until the next.
        static_cast<void>(write_file(signal_path(), ""));
      }
    }
  }
}

}  // namespace assay
