#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

#include "base/result.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace assay {

/// Marks a parameter as binary.
struct Blob {
  std::string_view bytes;
};

/// A connection to SQLite, for one thread at a time.
class Database {
 public:
  /// Gives a row's columns in order.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : m_statement(statement) {}
    std::string text();
    template <class Number = std::int64_t>
    Number number() {
      return static_cast<Number>(next_number());
    }

   private:
    std::int64_t next_number();

    sqlite3_stmt* m_statement;
    int m_column = 0;
  };
  using RowReader = std::function<void(Row&)>;

  static Result<std::unique_ptr<Database>> open(const std::string& path);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// `sql` must be a literal: its prepared form is kept by its address.
  template <class... Values>
  void query(const char* sql, const RowReader& read, const Values&... values) {
    if (sqlite3_stmt* statement = prepare(sql)) {
      [[maybe_unused]] int index = 0;
      (bind(statement, ++index, values), ...);
      step(statement, read);
    }
  }
  template <class... Values>
  void execute(const char* sql, const Values&... values) {
    query(sql, nullptr, values...);
  }
  void execute_script(const std::string& sql);

  /// Commits all of `work` or, after any error in it, none.
  Result<> transaction(const std::function<void()>& work);
  /// The first error since the last call. Statements do nothing while there is one.
  Result<> take_error();

 private:
  explicit Database(sqlite3* connection) : m_connection(connection) {}
  sqlite3_stmt* prepare(const char* sql);
  void step(sqlite3_stmt* statement, const RowReader& read);
  void note_error();
  static void bind(sqlite3_stmt* statement, int index, std::string_view text);
  static void bind(sqlite3_stmt* statement, int index, Blob blob);
  static void bind_number(sqlite3_stmt* statement, int index, std::int64_t number);
  template <class Number>
    requires std::is_integral_v<Number>
  static void bind(sqlite3_stmt* statement, int index, Number number) {
    bind_number(statement, index, static_cast<std::int64_t>(number));
  }

  sqlite3* m_connection;
  std::unordered_map<const char*, sqlite3_stmt*> m_statements;
  Result<> m_status;
};

}  // namespace assay
