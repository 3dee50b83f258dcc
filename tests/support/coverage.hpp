// Reads what assay says of coverage and of affected tests.
#pragma once

#include "support/assay.hpp"

namespace assay::test {

/// "covered/total" of one measure, in a coverage report or in one of its files.
std::string share(const Json& totals, std::string_view measure = "statements");
/// Each file's share of statements.
std::map<std::string, std::string> shares(const Answer& report);
/// The names of the tests that have a result.
Strings names_in(const Answer& answer);
/// The names of the tests in a coverage report.
Strings tests_in(const Answer& report);
/// Why `--explain` says that each test was chosen: a cause's code, or the function that changed.
Verdicts causes(const Answer& answer);

/// `assay watch --json`.
class Watching {
 public:
  explicit Watching(const Command& command) : child(command) {}

  /// What it prints until it next waits for a change.
  Answer turn();
  /// The same, up to a line that holds `text`.
  Answer until(std::string_view text);

  Child child;

 private:
  std::string m_unread;
};

}  // namespace assay::test
