#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "model/tree/node.hpp"

namespace assay::go {

/// Finds why and where a test failed in its logs, its panic or the stacks of its hang.
class FailureParser {
 public:
  /// All three are absolute.
  FailureParser(std::string workspace, std::string package_folder, std::string goroot)
      : m_workspace(std::move(workspace)),
        m_package_folder(std::move(package_folder)),
        m_goroot(std::move(goroot)) {}

  void explain(const Node& test, TestResult& result) const;

 private:
  void explain_logs(const Node& test, TestResult& result) const;
  void explain_crash(TestResult& result) const;
  void explain_hang(const Node& test, TestResult& result) const;
  /// A place in the user's own code, from `path:line`.
  [[nodiscard]] std::optional<Location> own_place(std::string_view path, int line) const;
  [[nodiscard]] std::optional<Location> first_own_frame(std::string_view stack) const;
  [[nodiscard]] bool only_logs(const Location& place) const;

  std::string m_workspace;
  std::string m_package_folder;
  std::string m_goroot;
  mutable std::unordered_map<std::string, Strings> m_source_lines;
};

/// Takes out the frames of a suite's harness, and its place before what it logs.
std::string without_harness(std::string_view text);
/// The first place that a compiler's or vet's output names. Its paths are relative to `folder`.
Location place_of_build_error(std::string_view output, const std::string& folder,
                              const std::string& workspace);

}  // namespace assay::go
