#include "ecosystems/javascript/run/step_log.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay::javascript {
namespace {

/// Descriptor 9 is the connection that runtime/javascript/listen/children.cjs has made.
constexpr std::string_view k_shell_functions = R"sh(assay_begin() {{
  export ASSAY_STEP="$1"
  printf '{{"type":"step","step":"%s"}}\n' "$1" >&9
}}
assay_end() {{
  printf '{{"type":"step","step":"%s","code":%d}}\n' "$2" "$1" >&9
  [ "$1" = 0 ] || [ -e {}"$2" ] || exit "$1"
}}
)sh";
/// One shell runs all the steps, so that `cd` and `export` hold as they are written.
constexpr std::string_view k_shell_step = R"sh(if [ ! -e {0} ]; then assay_begin '{1}'; {{ :
{2}

}} 9>&-; assay_end $? '{1}'; fi
)sh";

Environment variables_in(const Json& event) {
  Environment variables;
  for (const auto& [name, value] : event["env"].members()) {
    // Those are set anew for each session.
    if (!name.starts_with("ASSAY_") && !name.starts_with("TURBO_")) {
      variables[name] = value.text();
    }
  }
  return variables;
}

/// Beside configurations, a step that is not known to call scripts is one node, whatever it starts.
Role role_in(const CommandTests& tests, const std::string& step, const std::string& script) {
  static const Regex calls(R"(\b(npm|pnpm|yarn|run-[sp]|npm-run-all|concurrently)\b)");
  const Role role = role_of(step, script);
  return tests.has_configurations && role == Role::other && !calls.found_in(step) ? Role::runner
                                                                                  : role;
}

void add_flattened(const Step& step, std::vector<Stage>& stages) {
  for (const Step* child : step.children) {
    const bool is_alone = child->stage.command.arguments.back() == child->stage.text;
    // The shell has turned a pattern into the files of that day.
    const bool has_pattern = child->stage.text.find_first_of("*?[") != std::string::npos;
    if (child->stage.role == Role::call && is_alone && !has_pattern && !child->children.empty()) {
      add_flattened(*child, stages);
    } else {
      stages.push_back(child->stage);
      stages.back().holds_tests = child->has_launch;
      stages.back().role = child->has_launch ? Role::other : child->stage.role;
    }
  }
}

}  // namespace

std::string Step::describe_end() const {
  return Exit::of_shell_code(code.value_or(0)).describe();
}

void Step::mark(bool Step::* flag) {
  for (Step* step = this; step != nullptr; step = step->parent) {
    step->*flag = true;
  }
}

Step& StepLog::add(Stage stage, Step* parent) {
  // What such a step starts may be the fixtures of its own tests, so its processes do not listen.
  const bool is_opaque = stage.role == Role::runner;
  Step& step = m_steps.emplace_back(Step{.stage = std::move(stage), .parent = parent});
  step.name = fmt::format("{}{}", m_steps.size() - 1, is_opaque ? "!" : "");
  if (parent != nullptr) {
    parent->children.push_back(&step);
  }
  return step;
}

Step& StepLog::begin(Stage stage) {
  Step& step = add(std::move(stage), nullptr);
  step.script = value_of(step.stage.command.environment, "npm_lifecycle_event");
  start(step);
  return step;
}

Step* StepLog::find(const std::string& name) {
  const std::optional<int> index = parse_int(name.substr(0, name.find('!')));
  if (index && static_cast<std::size_t>(*index) < m_steps.size()) {
    return &m_steps[*index];
  }
  // A task runner may have dropped the variable. It is then the outermost step that assay does not
  // know.
  const auto runner = std::ranges::find_if(m_steps, [](const Step& step) {
    return step.is_running() && step.stage.role == Role::other;
  });
  return runner != m_steps.end() ? &*runner : &m_steps.front();
}

StepLog::Script StepLog::add_script(const Json& event, const CommandTests& tests,
                                    const Flags& flags,
                                    const std::function<bool(const Step&)>& runs) {
  Script script{.text = fmt::format(fmt::runtime(k_shell_functions), shell_line({flags.forgiven}))};
  Step* parent = find(event["step"].text());
  const std::string name = event["name"].text();
  const Environment variables = variables_in(event);
  std::string settings;
  for (const std::string& text : steps_of(event["text"].text())) {
    const std::string rest = tests.done.rest_of(text);
    const Role role = role_in(tests, rest, name);
    const Command alone{
        {event["shell"].text(), "-c", settings + text}, event["folder"].text(), variables};
    Step& step = add({text, alone, role}, parent);
    step.script = name;
    settings += role == Role::setting ? text + " && " : "";
    if (!rest.empty() && runs(step)) {
      script.steps.push_back(&step);
      script.text += fmt::format(fmt::runtime(k_shell_step), shell_line({flags.served}), step.name,
                                 rest + (only_starts_framework(rest) ? tests.arguments : ""));
    }
  }
  return script;
}

void StepLog::start(Step& step) {
  step.turn = ++m_turns;
  step.start = Clock::now();
}

void StepLog::end(Step& step, int code) {
  if (step.is_running()) {
    step.code = code;
    step.duration = Clock::now() - step.start;
  }
}

void StepLog::end_script(const std::vector<Step*>& steps, int code) {
  if (code != 0 && !steps.empty() && steps.front()->turn == 0) {
    start(*steps.front());
    steps.front()->output.append(steps.front()->parent->output.text());
  }
  for (Step* step : steps) {
    end(*step, code);
  }
}

void StepLog::take_output(std::string_view bytes) {
  // Its last lines can come after the word of its end, so a step that has failed still listens.
  for (Step& step : m_steps) {
    if (step.is_running() || (step.has_failed() && step.turn == m_turns)) {
      step.output.append(bytes);
    }
  }
}

std::vector<const Step*> StepLog::faults_in(const Step& top) {
  std::vector<const Step*> faults;
  if (!top.has_failed() && !top.is_forgiven) {
    return faults;
  }
  bool is_explained = top.has_failure || !top.has_failed();
  for (const Step* child : top.children) {
    is_explained = is_explained || child->has_failed();
    std::ranges::copy(faults_in(*child), std::back_inserter(faults));
  }
  if (!is_explained) {
    faults.push_back(&top);
  }
  return faults;
}

bool StepLog::is_preparation(const Step& step) const {
  return step.script.starts_with("pre") || std::ranges::any_of(m_steps, [&](const Step& other) {
           return other.has_launch && other.turn > step.turn &&
                  is_within(other.stage.command.folder, step.stage.command.folder);
         });
}

bool StepLog::has_set_up() const {
  return std::ranges::any_of(m_steps, [](const Step& step) {
    return step.turn > 0 && step.stage.role == Role::other && !step.has_launch;
  });
}

std::optional<std::vector<Stage>> StepLog::flattened(const Step& top) {
  std::vector<Stage> stages;
  add_flattened(top, stages);
  // Each step repeats the settings before it, so those must only be words.
  static const Regex computes(R"(\$\(|`|^(\.|source|eval|trap)\s)");
  const bool is_sound = std::ranges::none_of(stages, [](const Stage& stage) {
    return role_of(stage.text, "") == Role::setting && computes.found_in(stage.text);
  });
  return is_sound && std::ranges::any_of(stages, &Stage::holds_tests) ? std::optional(stages)
                                                                      : std::nullopt;
}

}  // namespace assay::javascript
