// One batch of a project's own command: starts its stages, and follows its scripts and frameworks.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ecosystems/javascript/run/command_scope.hpp"
#include "ecosystems/javascript/run/command_session.hpp"
#include "ecosystems/javascript/run/test_events.hpp"

namespace assay::javascript {

class CommandRun {
 public:
  /// `order` is the `CommandOrder` of protocol.d.ts, and `variables` are added to each stage's.
  CommandRun(const CommandTests& program, ProjectContext& context, CommandScope& scope,
             EventSink& events, std::shared_ptr<TestEvents> tests, std::string order,
             Environment variables);

  [[nodiscard]] std::shared_ptr<const SessionRecipe> recipe() const { return m_recipe; }
  Task<Conclusion> follow(Session& session);

 private:
  /// A framework's process, or a package manager's connection for one script.
  struct Peer {
    Step* step = nullptr;
    std::vector<Step*> script;
    bool is_worker = false;
    /// It prints nothing of its own, and its tests are not done.
    bool is_quiet = false;
    std::optional<int> code;
  };

  /// Null if the command has to run as it is.
  [[nodiscard]] const std::vector<Stage>* replay() const;
  [[nodiscard]] Command command_of(const Stage& stage) const;
  Task<Conclusion> run_stages(Session& session);
  void order_spare(const Session& session);
  /// Nothing unless the batch ends here.
  Task<std::optional<Conclusion>> run_stage(Session& session, Stage stage);
  Task<std::optional<Conclusion>> run_members(Session& session);
  void take(Session& session, const Message& message);
  void take_event(Session& session, int number, const Json& event);
  void take_test_event(Peer& peer, const Json& event);
  void take_departure(int number);
  void take_output(std::string_view bytes);
  [[nodiscard]] bool has_reached(const std::string& member) const;
  [[nodiscard]] bool has_quiet_peer() const;
  [[nodiscard]] bool goes_on(const Step& top) const;
  void warn_of_unreached_members() const;
  Conclusion conclude_crash(const Vanished& crash);
  Conclusion conclude();

  const CommandTests& m_program;
  ProjectContext& m_context;
  CommandScope& m_scope;
  EventSink& m_events;
  std::shared_ptr<TestEvents> m_tests;
  std::string m_order;
  Environment m_variables;
  std::shared_ptr<CommandSession> m_recipe;
  StepLog m_log;
  StepLog::Flags m_flags;
  std::map<int, Peer> m_peers;
  /// The steps that assay has started itself.
  std::vector<Step*> m_stages;
  /// Those in which a framework has listed its files.
  std::set<const Step*> m_launches;
  /// Of frameworks that cannot be followed.
  std::set<std::string> m_warnings;
  std::size_t m_noted_files = 0;
  std::optional<Vanished> m_crash;
  /// The step whose end will say how that came about.
  const Step* m_crashed_step = nullptr;
  bool m_is_served = false;
  bool m_is_cut_short = false;
  bool m_is_waiting = false;
};

}  // namespace assay::javascript
