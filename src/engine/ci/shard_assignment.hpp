#pragma once

#include <map>
#include <memory>
#include <set>
#include <tuple>

#include "model/run/picking.hpp"
#include "model/run/selection.hpp"
#include "model/run/shard.hpp"

namespace assay {

/// Which of one project's tests fall to a shard. Every machine must come to the same answer, so it
/// goes only by the sources, the timings and what runners list in this run.
class ShardAssignment {
 public:
  /// What goes to one shard as a whole: the nodes of one declaration, else those of a file that
  /// have none, else one top-level test.
  struct Unit {
    std::string file;
    int line = 0;
    int column = 0;
    /// The declaration's key, or the test's id.
    std::string name;

    static Unit of(const Node& test);
    auto operator<=>(const Unit&) const = default;
  };

  ShardAssignment(std::string project, std::shared_ptr<ShardManifest> mark)
      : m_project(std::move(project)), m_mark(std::move(mark)) {}

  /// Before the run. Shards count from 0 here.
  void assign(const Unit& unit, int shard);
  /// Takes the selected tests that a runner has listed, and deals out those that are unassigned.
  void assign_listed(const std::vector<Pick>& tests);

  /// Of a test, or of a project that shows none.
  [[nodiscard]] bool has(const Node& test);
  /// False for a file that need not be loaded, as all of its tests are other shards'.
  [[nodiscard]] bool reaches(const Node& group);
  /// Whether it has left anything to the other shards.
  [[nodiscard]] bool has_left_any() const { return m_has_left_any; }
  void note_early_end() { m_mark->is_complete = false; }
  void note_match() { m_mark->is_matched = true; }

 private:
  [[nodiscard]] int owner_of(const Node& test) const;
  bool note(bool is_own);

  std::string m_project;
  std::shared_ptr<ShardManifest> m_mark;
  std::map<Unit, int> m_assigned;
  std::map<Unit, int> m_dealt;
  std::map<std::string, std::set<int>> m_shards_by_file;
  bool m_has_left_any = false;
};

}  // namespace assay
