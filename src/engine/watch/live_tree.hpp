#pragma once

#include <map>
#include <memory>
#include <optional>

#include "engine/watch/snapshot.hpp"
#include "model/tree/status.hpp"
#include "syntax/memory.hpp"

namespace assay {

/// A project as an editor should show it.
struct LiveProject {
  ProjectSnapshot saved;
  /// That of `saved`, unless unsaved text declares something else.
  std::shared_ptr<const Tree> tree;
  /// By the id of a node that stands in for failed tests which unsaved text has renamed or removed.
  std::map<std::string, TestResult> hidden_failures;
  /// Goes up whenever anything else here changes.
  std::uint64_t version = 0;

  [[nodiscard]] Statuses statuses() const;
  [[nodiscard]] bool is_stale(const Node& node) const { return saved.stale.contains(node.id); }
  /// Whether nothing is known to have changed since. An error from before any build names no
  /// inputs.
  [[nodiscard]] bool still_holds(const Node& node) const {
    return node.last && (node.last->inputs == k_no_hash || !is_stale(node));
  }
  /// The details of a node's own bad result, with their lines as the unsaved text has them.
  [[nodiscard]] std::optional<TestResult> failure_of(const Node& node) const;
};

/// A snapshot with the text of an editor's documents laid over it. That text is never stored.
class LiveTree {
 public:
  using Projects = std::map<std::string, LiveProject>;

  /// Returns whether any tree has changed, or a benchmark's result has gone stale.
  bool adopt(const Snapshot& snapshot);
  /// `text` must stay as it is until the next call for this file.
  void set_text(const std::string& file, std::string_view text);
  void drop_text(const std::string& file);

  /// Scans what has been edited since the last call, so that a burst of edits costs one scan.
  const Projects& projects();
  /// The first project that has an open file among its sources, or null.
  const LiveProject* project_of(const std::string& file);

 private:
  struct Draft {
    std::string_view text;
    /// Those whose source it is.
    Strings projects;
    std::optional<FileScan> scan;
    bool is_scanned = false;
    syntax::Memory memory;
  };

  void place(const std::string& file, Draft& draft) const;
  void scan(const std::string& file, Draft& draft);
  void rebuild(const std::string& id, LiveProject& project);

  Projects m_projects;
  std::map<std::string, Draft> m_drafts;
  std::set<std::string> m_outdated;
  std::uint64_t m_versions = 0;
};

}  // namespace assay
