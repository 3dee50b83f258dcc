#include "store/database.hpp"

#include <sqlite3.h>
#include <thread>

#include "base/fs/descriptor_limit.hpp"
#include "base/fs/files.hpp"
#include "base/process/suspension.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr auto k_patience = 10s;
/// The database, its log and the log's index.
constexpr int k_open_files = 3;
/// Up to this size, replaying the log at the next start is quicker than the fsync that ends it.
constexpr std::uint64_t k_small_log = std::uint64_t{512} << 10;

/// Even a reader makes a log beside the database. Where there is none and can be none, the file
/// holds everything, and SQLite reads it only if it is told that it will not change.
std::string address_of(const std::string& path) {
  const std::string log = path + "-wal";
  if (is_file(log) || can_write(log) || !is_file(path)) {
    return path;
  }
  std::string address = "file:";
  for (const char c : path) {
    address += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return address + "?immutable=1";
}

/// Entering WAL mode does not wait for other connections as statements do.
void enter_wal_mode(sqlite3* connection) {
  const auto deadline = Clock::now() + k_patience;
  while (sqlite3_exec(connection, "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr) ==
             SQLITE_BUSY &&
         Clock::now() < deadline) {
    std::this_thread::sleep_for(2ms);
  }
}

}  // namespace

std::string Database::Row::text() {
  const int column = m_column++;
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
  return bytes == nullptr ? "" : std::string(bytes, sqlite3_column_bytes(m_statement, column));
}

std::int64_t Database::Row::next_number() {
  return sqlite3_column_int64(m_statement, m_column++);
}

Result<std::unique_ptr<Database>> Database::open(const std::string& path) {
  require_spare_descriptors(k_open_files);
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(
      address_of(path).c_str(), &connection,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
  std::unique_ptr<Database> database(new Database(connection));
  if (status != SQLITE_OK) {
    return fail("{}", sqlite3_errstr(status));
  }
  sqlite3_busy_timeout(connection, static_cast<int>(in_milliseconds(k_patience)));
  enter_wal_mode(connection);
  database->execute_script("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  if (auto ready = database->take_error(); !ready) {
    return fail(ready.error());
  }
  return database;
}

Database::~Database() {
  for (const auto& [sql, statement] : m_statements) {
    sqlite3_finalize(statement);
  }
  const char* path = sqlite3_db_filename(m_connection, "main");
  const auto log = path == nullptr ? std::nullopt : status_of(std::string(path) + "-wal");
  if (log && log->size > 0 && log->size < k_small_log) {
    sqlite3_db_config(m_connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
  sqlite3_close(m_connection);
}

void Database::execute_script(const std::string& sql) {
  if (m_status && sqlite3_exec(m_connection, sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    note_error();
  }
}

Result<> Database::transaction(const std::function<void()>& work) {
  const auto unsuspended = hold_off_suspension();
  execute("BEGIN IMMEDIATE");
  work();
  execute("COMMIT");
  if (!m_status) {
    sqlite3_exec(m_connection, "ROLLBACK", nullptr, nullptr, nullptr);
  }
  return take_error();
}

Result<> Database::take_error() {
  return std::exchange(m_status, {});
}

sqlite3_stmt* Database::prepare(const char* sql) {
  if (!m_status) {
    return nullptr;
  }
  sqlite3_stmt*& statement = m_statements[sql];
  if (statement == nullptr &&
      sqlite3_prepare_v2(m_connection, sql, -1, &statement, nullptr) != SQLITE_OK) {
    note_error();
  }
  return statement;
}

void Database::step(sqlite3_stmt* statement, const RowReader& read) {
  int status = sqlite3_step(statement);
  for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
    if (Row row(statement); read) {
      read(row);
    }
  }
  if (status != SQLITE_DONE) {
    note_error();
  }
  sqlite3_reset(statement);
}

void Database::note_error() {
  m_status = fail("{}", sqlite3_errmsg(m_connection));
}

// SQLite reads a null pointer as NULL, whatever the size.
void Database::bind(sqlite3_stmt* statement, int index, std::string_view text) {
  sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                      SQLITE_UTF8);
}

void Database::bind(sqlite3_stmt* statement, int index, Blob blob) {
  sqlite3_bind_blob64(statement, index, blob.bytes.empty() ? "" : blob.bytes.data(),
                      blob.bytes.size(), SQLITE_STATIC);
}

void Database::bind_number(sqlite3_stmt* statement, int index, std::int64_t number) {
  sqlite3_bind_int64(statement, index, number);
}

}  // namespace assay
