#pragma once

#include <map>

#include "engine/watch/live_tree.hpp"

namespace assay::server {

/// The remarks on one folder and its failures that still hold, by the file that they point into.
class Diagnostics {
 public:
  static constexpr std::size_t k_max_per_file = 200;

  /// Returns the files whose diagnostics have changed.
  std::set<std::string> sync(const LiveTree::Projects& projects);
  /// A JSON array. `text` is the file's, if an editor has it open.
  [[nodiscard]] std::string of(const std::string& file, std::optional<std::string_view> text) const;

 private:
  struct Entry {
    int line = 0;
    std::string message;
    /// Nothing for a failure.
    std::optional<SourceDiagnostic::Topic> topic;

    auto operator<=>(const Entry&) const = default;
  };
  struct Found {
    std::uint64_t version = 0;
    std::map<std::string, std::set<Entry>> by_file;
  };

  static Found find_in(const LiveProject& project);

  std::map<std::string, Found> m_by_project;
};

}  // namespace assay::server
