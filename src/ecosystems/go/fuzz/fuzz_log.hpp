// Reads what Go prints while it fuzzes, on its own or through gotest.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/excerpt.hpp"
#include "model/run/verdict.hpp"

namespace assay::go {

class FuzzLog {
 public:
  FuzzLog(std::string_view function, std::function<void(const FuzzProgress&)> on_progress)
      : m_function(function), m_on_progress(std::move(on_progress)) {}

  void feed(std::string_view bytes);
  void finish() { take_line(std::exchange(m_unread, {})); }

  /// Go's word on the target, if it has given one.
  [[nodiscard]] std::optional<Verdict> verdict() const { return m_verdict; }
  /// The name of a seed whose failure kept the search from starting; empty if none did.
  [[nodiscard]] const std::string& failed_seed() const { return m_failed_seed; }
  /// Without progress and advice, and laid out as the output of a test is.
  [[nodiscard]] std::string output() const { return m_output.text(); }

 private:
  void take_line(std::string_view line);
  bool take_news(std::string_view line);

  std::string m_function;
  std::function<void(const FuzzProgress&)> m_on_progress;
  std::string m_unread;
  Excerpt m_output;
  std::optional<Verdict> m_verdict;
  std::string m_failed_seed;
  /// A worker's report comes indented within the target's.
  bool m_is_in_worker = false;
  bool m_is_in_stack = false;
};

}  // namespace assay::go
