// How much of a project's command one batch needs.
#pragma once

#include <set>
#include <string>

#include "ecosystems/javascript/run/step_log.hpp"

namespace assay::javascript {

class CommandScope {
 public:
  enum class Breadth : std::uint8_t {
    /// The command runs as it is.
    whole,
    /// All that can hold tests runs, and no check that is not selected.
    broad,
    /// It stops once the selected tests have been found.
    narrow,
  };

  /// `top` is the node of the tests, and `selected` are those that its tree knows.
  CommandScope(const CommandTests& tests, const ProjectContext& context, const Node& top,
               const Nodes& selected);

  /// For a batch after the first.
  void go_on(const Batch& batch);

  void note_quarantine() { m_has_quarantine = true; }
  /// Whether the command goes on after a framework has failed.
  [[nodiscard]] bool outlasts_failures() const {
    return m_breadth != Breadth::whole || m_has_quarantine;
  }

  [[nodiscard]] Breadth breadth() const { return m_breadth; }
  /// A step is selected whose result needs every test to run.
  [[nodiscard]] bool runs_everything() const { return m_runs_everything; }
  /// The command is known to be only steps, and none of them is selected.
  [[nodiscard]] bool needs_nothing() const;
  [[nodiscard]] bool awaits_a_step() const;
  [[nodiscard]] bool awaits(const Step& step) const;
  /// The files and steps that hold selected tests, and have not been listed.
  [[nodiscard]] Nodes awaited() const { return {m_awaited.begin(), m_awaited.end()}; }
  void note_listed(const Node& child);

  [[nodiscard]] bool runs(const Step& step) const;
  /// Whether a framework that a step has started in a folder could have a selected test.
  [[nodiscard]] bool wants_launch(const Step& step) const;
  /// Whether the rest of the command can have no selected test.
  [[nodiscard]] bool is_served(int launches, bool has_wanted_file) const;
  /// Whether a member that the command has not reached is to run by its own test script.
  [[nodiscard]] bool wants_member(const std::string& member) const;

  /// What a step's node is called.
  [[nodiscard]] std::string key_of(const Step& step) const;
  /// From the workspace.
  [[nodiscard]] std::string folder_of(const Step& step) const;

 private:
  void await(const Node& node);
  [[nodiscard]] bool is_foreign(const Step& step) const;
  [[nodiscard]] bool is_open_ended() const;
  /// Empty if it is in none.
  [[nodiscard]] std::string member_holding(const std::string& path) const;
  void choose_members();

  const CommandTests& m_tests;
  const ProjectContext& m_context;
  const Node& m_top;
  Breadth m_breadth = Breadth::narrow;
  bool m_has_quarantine = false;
  bool m_runs_everything = false;
  std::set<const Node*> m_awaited;
  /// The members whose frameworks need not start.
  std::set<std::string> m_spared_members;
};

}  // namespace assay::javascript
