#include "base/fs/output_file.hpp"
#include "base/fs/paths.hpp"
#include "base/terminal/foreground.hpp"
#include "base/terminal/keyboard.hpp"
#include "base/text/unicode.hpp"
#include "cli/commands.hpp"
#include "smoke/commands/developer_mode.hpp"
#include "smoke/page/dev_page.hpp"
#include "smoke/report/text.hpp"
#include "smoke/runner/log_format.hpp"

namespace assay::cli {
namespace {

constexpr std::string_view k_keys =
    "Keys: r reloads, a approves new permissions, f fires an event, c calls a command, q quits.";
constexpr std::string_view k_orders =
    "Orders, one a line: reload, approve, fire EVENT [JSON], call COMMAND [JSON], quit.";

class TerminalDev final : public DeveloperMode::Listener {
 public:
  TerminalDev(const Invocation& invocation, const smoke::Subject& subject, Descriptor log)
      : m_invocation(invocation),
        m_log(std::move(log)),
        m_mode(subject, *this),
        m_page(subject, {.order = std::bind_front(&TerminalDev::take_order, this),
                         .panel_order = std::bind_front(&DeveloperMode::hear_panel, &m_mode),
                         .problem = std::bind_front(&TerminalDev::on_problem, this)}) {}

  Task<> run() {
    const InterruptWatch signals([this] { abort(); });
    std::optional<Keyboard> keyboard;
    std::optional<StandardInput> input;
    if (Keyboard::is_available()) {
      keyboard.emplace(std::bind_front(&TerminalDev::take_key, this));
    } else if (!has_keyboard()) {
      input.emplace([this](std::string_view bytes) { m_lines.feed(bytes); }, [] {});
    }
    const Result<std::string> address = m_page.open();
    address ? show(fmt::format("Its panels and its log are at {}\n", *address))
            : on_problem(address.error().message);
    show(m_style.paint(Colour::dim, keyboard ? k_keys : k_orders) + "\n");
    co_await m_mode.run();
  }

  [[nodiscard]] ExitCode exit_code() const { return m_exit_code; }

 private:
  void on_log(std::string_view lines) override {
    const std::string text = printable_block(lines);
    write_all(m_log.get(), text);
    show(text);
    m_page.show("log", text);
  }
  void on_notice(std::string_view message) override {
    show(m_style.paint(Colour::dim, printable(message)) + "\n");
    m_page.show("notice", printable(message));
  }
  void on_problem(std::string_view message) override {
    show(m_style.paint(Colour::red, printable_block(message)) + "\n");
    m_page.show("problem", printable_block(message));
  }
  void on_record(const SmokeRecord& record) override {
    show(smoke_record_text(record, m_style));
    m_page.show(is_bad(record.verdict) ? "problem" : "result", smoke_record_text(record, m_plain));
  }
  void on_smoked(const SmokeReport& report) override {
    SmokeReport told = report;
    told.command = smoke_command_line(m_invocation);
    show(smoke_findings(told, nullptr, m_style) + "\n");
    m_page.show(told.totals().failed > 0 ? "problem" : "result",
                smoke_findings(told, nullptr, m_plain));
  }
  void on_page_event(const Json& event) override { m_page.pass_on(event); }

  /// Above the line that is being typed.
  void show(const std::string& text) {
    m_invocation.console.write(Stream::output,
                               m_typed.empty() ? text : "\r\x1b[K" + text + printable(m_typed));
    if (m_invocation.console.is_closed()) {
      abort();
    }
  }

  /// The first time, the extension may still deactivate.
  void abort() {
    std::exchange(m_exit_code, ExitCode::interrupted) == ExitCode::interrupted ? m_mode.abort()
                                                                               : m_mode.quit();
  }

  void take_key(char key) {
    constexpr char k_end_of_input = '\x04';
    constexpr char k_escape = '\x1b';
    constexpr char k_delete = '\x7f';
    if (m_typed.empty()) {
      if (key == 'f' || key == 'c') {
        m_typed = key == 'f' ? "fire " : "call ";
      } else if (contains("raq", {&key, 1}) || key == k_end_of_input) {
        take_order(key == k_end_of_input ? "q" : std::string(1, key));
      }
    } else if (key == '\n' || key == '\r' || key == k_escape) {
      const std::string order = std::exchange(m_typed, {});
      show("\n");
      take_order(key == k_escape ? "" : order);
    } else {
      key == k_delete ? m_typed.pop_back() : m_typed.push_back(key);
    }
    m_invocation.console.write(Stream::output, "\r\x1b[K" + printable(m_typed));
  }

  void take_order(std::string_view line) {
    const auto take_word = [&] {
      line = trim(line);
      const std::string_view word = line.substr(0, line.find(' '));
      line = trim(line.substr(word.size()));
      return word;
    };
    const std::string_view verb = take_word();
    const std::string hook(take_word());
    if (is_one_of(verb, {"r", "reload"})) {
      m_mode.reload();
    } else if (is_one_of(verb, {"a", "approve"})) {
      m_mode.approve();
    } else if (is_one_of(verb, {"q", "quit"})) {
      m_mode.quit();
    } else if (!is_one_of(verb, {"fire", "call"}) || hook.empty()) {
      on_notice(k_orders);
    } else if (const Result<Json> value = Json::parse(line.empty() ? "null" : line)) {
      m_mode.invoke(hook, line.empty() ? "" : value->dump());
    } else {
      on_problem("the value is not JSON: " + value.error().message);
    }
  }

  const Invocation& m_invocation;
  Style m_style = m_invocation.style(Stream::output);
  Style m_plain;
  Descriptor m_log;
  DeveloperMode m_mode;
  smoke::DevPage m_page;
  FrameDecoder m_lines{Framing::lines, [this](const Result<std::string_view>& line) {
                         take_order(line.value_or(""));
                       }};
  std::string m_typed;
  ExitCode m_exit_code = ExitCode::passed;
};

/// Outside the extension's folder, which stays as it is.
std::string usual_log_path(const smoke::Subject& subject) {
  return fmt::format("{}/assay/logs/{}-{}.log", user_cache_folder(subject.environment),
                     name_of(subject.folder),
                     to_hex(Hasher().add(subject.folder).value()).substr(0, 8));
}

}  // namespace

Result<ExitCode> dev_command(const Invocation& invocation) {
  const SmokeArguments& arguments = invocation.arguments.smoke;
  if (is_file(join_path(invocation.workspace.root(), arguments.path))) {
    return fail("{} is a file, which no build changes: give the extension's folder",
                arguments.path);
  }
  const auto package = open_package(invocation);
  if (!package) {
    return fail(package.error());
  }
  const smoke::Subject& subject = (*package)->subject;
  if (!subject.profile.runs_in_sandbox()) {
    return fail(
        "`assay dev` runs extensions in a realm, and those for {} need its own host: use "
        "`assay watch` or `assay smoke`",
        subject.profile.title());
  }
  const std::string path = arguments.output
                               ? join_path(invocation.workspace.root(), *arguments.output)
                               : usual_log_path(subject);
  constexpr std::size_t k_telling_size = std::size_t{64} << 10;
  Result<Descriptor> log =
      OutputFile::claim("--log", invocation.workspace.root(), arguments.output.value_or(path),
                        {"a log of `assay dev`", smoke::is_log, k_telling_size},
                        smoke_inputs(invocation))
          .and_then(std::mem_fn(&OutputFile::open_to_append));
  if (!log) {
    return fail(log.error());
  }
  invocation.console.write(Stream::output, fmt::format("The log is also in {}\n", printable(path)));
  TerminalDev dev(invocation, subject, std::move(*log));
  run_loop(dev.run());
  return dev.exit_code();
}

}  // namespace assay::cli
