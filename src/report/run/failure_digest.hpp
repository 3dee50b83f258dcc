#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "report/style.hpp"

namespace assay {

/// The account of each failure that follows a run: where, why, its output, and how to rerun it.
/// Tests of one project that a single cause kept from running share one entry.
class FailureDigest {
 public:
  /// `workspace` is cut from the paths in messages and output.
  FailureDigest(const Style& style, std::string workspace)
      : m_style(style), m_workspace(std::move(workspace)) {}

  void add(const Node& node, const TestResult& result);
  /// What a process with a failure printed outside its tests.
  void add_stray_output(const Node& group, std::string_view text);
  [[nodiscard]] std::string text() const;
  /// Where, why and with what output a test failed.
  [[nodiscard]] std::string body_of(const TestResult& result) const;
  [[nodiscard]] std::string with_short_paths(std::string_view text) const;
  /// A program's text, printable and indented.
  [[nodiscard]] std::string block(std::string_view text) const;

 private:
  struct Entry {
    const Node* node;
    /// The lowest node that holds all the tests of the entry.
    const Node* scope;
    std::string_view label;
    std::string body;
    /// Of the order in which it failed.
    std::optional<int> seed;
    std::size_t others = 0;
  };

  [[nodiscard]] std::string diff_block(const Comparison& comparison) const;
  [[nodiscard]] std::string attempts_of(const TestResult& result) const;
  [[nodiscard]] std::string repeats_of(const Repeats& repeats) const;
  [[nodiscard]] std::string account_of(const Node& node, const TestResult& result) const;

  const Style& m_style;
  std::string m_workspace;
  std::vector<Entry> m_entries;
  std::map<std::tuple<const Node*, Reason, std::string>, std::size_t> m_shared;
  std::string m_stray_output;
  std::size_t m_size = 0;
};

/// PASS, FAIL, CRASH and so on.
std::string_view label_of(const TestResult& result);

}  // namespace assay
