// A session in which a project's own commands run with runtime/javascript/listen/hook.cjs
// preloaded.
#pragma once

#include <optional>

#include "interfaces/services.hpp"
#include "sessions/session.hpp"

namespace assay::javascript {

/// A spare one has started a step ahead of its run. That step's framework has loaded, and waits.
class CommandSession final : public SessionRecipe {
 public:
  /// `name` tells the project's programs apart.
  CommandSession(const ProjectContext& context, std::string_view name);

  Task<Result<>> launch(Session& session) const override;
  Task<Result<>> wake(Session& session, bool code_has_changed) const override;

  /// Lets the run take a spare that has started this, its first command.
  void expect(const Command& command);
  /// `step` is what the command's processes are to call the step that they belong to.
  Result<> start(Session& session, Command command, std::string_view step);
  /// After the run: asks for a spare that starts this command, if it is one that can wait.
  void order_spare(const Session& session, const Command& command);

 private:
  [[nodiscard]] Result<> furnish(const Session& session) const;

  /// Empty if each session needs its own copy of the runtime.
  std::string m_cache;
  std::optional<Command> m_expected;
  std::optional<Command> m_spare;
  /// The runtime's description of the run's first worker.
  std::string m_worker;
};

}  // namespace assay::javascript
