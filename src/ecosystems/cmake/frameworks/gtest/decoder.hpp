// Decodes the console output of a GoogleTest program.
//
// Its marks, such as `[ RUN      ]`, can come in the middle of a test's line, and a test can print
// look-alikes. So a mark counts only where it makes sense: a start when no test is running, for a
// name that is expected, and an end for the test that is running.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/excerpt.hpp"
#include "model/run/verdict.hpp"

namespace assay::cmake {

class GTestDecoder {
 public:
  struct Listener {
    /// Returns whether the name is one of the program's tests.
    std::function<bool(std::string_view)> on_start;
    std::function<void(std::string_view)> on_output;
    std::function<void(TestResult)> on_end;
  };

  explicit GTestDecoder(Listener listener) : m_listener(std::move(listener)) {}

  void feed(std::string_view bytes);
  void finish();

  /// False if the program has replaced or silenced the usual printer.
  [[nodiscard]] bool has_begun() const { return m_has_begun; }
  [[nodiscard]] bool has_ended() const { return m_has_ended; }
  /// The suite that is being set up or torn down, if no test is running.
  [[nodiscard]] std::string suite_between_tests() const { return m_test ? "" : m_suite; }
  /// An assertion failed in a suite's or the program's set-up or tear-down.
  [[nodiscard]] bool failed_outside_tests() const { return m_failed_outside_tests; }
  /// The suite whose set-up or tear-down that was, if it was only one.
  [[nodiscard]] const std::string& failed_suite() const { return m_failed_suite; }
  /// The program's set-up skipped all of its tests.
  [[nodiscard]] bool skipped_everything() const { return m_skipped_everything; }

 private:
  void output(std::string_view bytes);
  bool take_line(std::string_view mark, std::string_view text);
  bool end_test(Verdict verdict, std::string_view text);
  void take_heading(std::string_view text);
  /// Reads what was printed since the last mark, outside any test.
  void review_interlude();

  Listener m_listener;
  std::string m_unread;
  std::optional<std::string> m_test;
  std::string m_suite;
  std::string m_failed_suite;
  Excerpt m_interlude{k_max_message};
  /// Why the tests that come next will be reported as skipped.
  std::string m_failed_set_up;
  std::string m_failed_global_set_up;
  bool m_in_global_set_up = false;
  bool m_has_begun = false;
  bool m_has_ended = false;
  bool m_failed_outside_tests = false;
  bool m_skipped_everything = false;
};

}  // namespace assay::cmake
