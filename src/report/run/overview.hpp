#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/style.hpp"

namespace assay {

/// What stands for the lines of a large run: one for each project, and the slowest tests.
class Overview {
 public:
  explicit Overview(const Style& style) : m_style(style) {}

  /// For a result that the summary counts.
  void add(const Node& node, const TestResult& result);
  /// Empty if it has no result that an earlier line has not counted.
  std::string take_line(const Node& root);
  std::string take_other_lines();
  [[nodiscard]] std::string slowest() const;

 private:
  const Style& m_style;
  std::map<std::string, std::pair<const Node*, Summary>> m_projects;
  /// The slowest first.
  std::vector<std::pair<Duration, const Node*>> m_slowest;
};

}  // namespace assay
