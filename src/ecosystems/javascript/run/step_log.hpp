// The steps of a project's command, as its package manager starts them.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ecosystems/javascript/project/test_command.hpp"

namespace assay::javascript {

struct Step {
  static constexpr std::size_t k_output_limit = std::size_t{256} << 10;

  /// Its command runs it alone, with the settings before it in its script.
  Stage stage;
  /// The name of that script.
  std::string script;
  /// Null for one that assay has started itself.
  Step* parent = nullptr;
  std::vector<Step*> children;
  /// What its processes call it.
  std::string name;
  /// From 1, in the order in which steps start. Zero if it has not.
  int turn = 0;
  /// Once it has ended.
  std::optional<int> code;
  Clock::time_point start;
  Duration duration{};
  Excerpt output{k_output_limit};
  // These also hold for the steps around it.
  bool has_launch = false;
  bool has_files = false;
  /// Its failure does not end its script, so the steps around it may hide that.
  bool is_forgiven = false;
  /// A test or a file of its has failed, which accounts for its exit code.
  bool has_failure = false;

  [[nodiscard]] bool is_running() const { return turn > 0 && !code; }
  [[nodiscard]] bool has_failed() const { return code.value_or(0) != 0; }
  [[nodiscard]] std::string describe_end() const;
  /// Sets a flag here and in the steps around it.
  void mark(bool Step::* flag);
};

class StepLog {
 public:
  /// Files that the scripts look for, in a narrowed run.
  struct Flags {
    /// Once it is there, no more steps start.
    std::string served;
    /// With a step's name after it: that step's failure does not end its script.
    std::string forgiven;
  };

  struct Script {
    std::vector<Step*> steps;
    /// The same script, made to tell of its steps.
    std::string text;
  };

  Step& begin(Stage stage);
  /// Takes a `script` question of protocol.d.ts, and leaves out the steps that `runs` refuses.
  Script add_script(const Json& event, const CommandTests& tests, const Flags& flags,
                    const std::function<bool(const Step&)>& runs);
  Step* find(const std::string& name);

  void start(Step& step);
  static void end(Step& step, int code);
  /// A script can end in the middle of a step, or before its first.
  void end_script(const std::vector<Step*>& steps, int code);
  void take_output(std::string_view bytes);

  [[nodiscard]] const std::deque<Step>& steps() const { return m_steps; }
  /// The innermost steps that have failed `top`, and whose failure no test accounts for.
  static std::vector<const Step*> faults_in(const Step& top);
  /// Whether a step came ahead of a framework in its package, so that it may have set that up.
  [[nodiscard]] bool is_preparation(const Step& step) const;
  /// Whether a step has run that a later one may have to undo.
  [[nodiscard]] bool has_set_up() const;
  /// What `top` came down to, without the package manager's own part. Nothing if that is not known.
  static std::optional<std::vector<Stage>> flattened(const Step& top);

 private:
  Step& add(Stage stage, Step* parent);

  std::deque<Step> m_steps;
  int m_turns = 0;
};

}  // namespace assay::javascript
