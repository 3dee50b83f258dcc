// A stored failure outlives edits, so its place is worked out again each time it is read.
#pragma once

#include <map>

#include "model/tree/tree.hpp"

namespace assay {

class Store;

/// Moves a failure's place and its stack as far as the declarations around them have moved.
void follow_declarations(const Node& node, TestResult& failure);

/// Finds places by the text of their lines too. It reads each file once.
class FailurePlaces {
 public:
  explicit FailurePlaces(std::string root) : m_root(std::move(root)) {}

  /// What to store with a result. It is empty for one that is no failure.
  Origin origin_of(const Node& node, const TestResult& result);
  /// A project's stored failures, at their places in today's files.
  Failures read(Store& store, const Tree& tree);
  [[nodiscard]] Strings files_read() const;

 private:
  void follow(const Node& node, TestResult& failure);
  const std::vector<Hash>& lines_of(const std::string& file);

  std::string m_root;
  std::map<std::string, std::vector<Hash>> m_lines;
};

}  // namespace assay
