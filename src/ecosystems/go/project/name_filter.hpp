// The project's own -run and -skip, read as the testing package reads them.
#pragma once

#include <string>
#include <vector>

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::go {

class NameFilter {
 public:
  /// It lets every test run.
  NameFilter() = default;
  /// An empty pattern is as none.
  static Result<NameFilter> parse(std::string run, std::string skip);

  [[nodiscard]] const std::string& run() const { return m_run; }
  [[nodiscard]] const std::string& skip() const { return m_skip; }
  [[nodiscard]] bool is_empty() const { return m_run.empty() && m_skip.empty(); }

  /// The flag that keeps a test from running, or nothing. `levels` is its name, split at slashes.
  [[nodiscard]] std::string obstacle_to(const Strings& levels) const;
  /// What -run asks of the test's subtests, as the ends of alternatives: `/a/b`, or "" for all.
  [[nodiscard]] Strings tails_below(const Strings& levels) const;

 private:
  /// One expression for each level.
  using Alternative = std::vector<Regex>;

  static Result<std::vector<Alternative>> alternatives_of(const std::string& pattern);

  std::string m_run;
  std::string m_skip;
  std::vector<Alternative> m_runs;
  std::vector<Alternative> m_skips;
};

}  // namespace assay::go
