#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "cli/commands.hpp"
#include "cli/selectors.hpp"

namespace assay::cli {
namespace {

bool takes_control_codes(Stream stream) {
  return is_terminal(stream) && value_of(own_environment(), "TERM") != "dumb";
}

/// A value that the shell took from a variable may be a secret, so the command names that again.
std::string assignment_word(const std::string& word) {
  constexpr std::size_t k_shortest_secret = 8;
  static const Regex plain_name(R"(^\w+$)");
  const std::size_t start = word.find('=') + 1;
  for (const auto& [name, value] : own_environment()) {
    if (start > 0 && value.size() >= k_shortest_secret && word.substr(start) == value &&
        plain_name.found_in(name)) {
      return fmt::format(R"({}"${}")", shell_word(word.substr(0, start)), name);
    }
  }
  return shell_word(word);
}

std::string shell_text(const std::vector<Strings>& options) {
  std::string text;
  for (const Strings& option : options) {
    for (const std::string& word : option) {
      text += " " + assignment_word(word);
    }
  }
  return text;
}

Strings selection_words(const Arguments& arguments) {
  Strings words = arguments.paths;
  const auto add = [&](const char* option, const Strings& values) {
    for (const std::string& value : values) {
      append(words, {option, value});
    }
  };
  add("--id", arguments.ids);
  add("--grep", arguments.grep ? Strings{*arguments.grep} : Strings());
  add("--skip", arguments.skip ? Strings{*arguments.skip} : Strings());
  add("--tag", arguments.tags);
  add("--skip-tag", arguments.skipped_tags);
  return words;
}

Task<> run_once(LoadedRun& loaded, RunObserver& observer, Cancellation& cancellation,
                const Service::Work& work, Result<RunOutcome>& outcome) {
  Service service(false);
  outcome = co_await service.run(loaded, observer, cancellation, work);
  co_await service.sessions().close_all();
}

}  // namespace

void complain(Console& console, std::string_view message) {
  console.write(Stream::errors, fmt::format("assay: {}\n", printable_block(message)));
}

ByteSink Invocation::writer(Stream stream) const {
  return [this, stream](std::string_view text) { console.write(stream, text); };
}

Style Invocation::style(Stream stream) const {
  const Strings& passed_on = arguments.run.arguments;
  const std::string_view staged = arguments.purpose == Purpose::bench ? "bench" : "fuzz";
  return {.has_colour = !arguments.ci && takes_control_codes(stream) &&
                        value_of(own_environment(), "NO_COLOR").empty(),
          .folder = normal_path(arguments.folder.value_or(".")),
          .current = current,
          .command = is_staged(arguments.purpose) ? staged : "run",
          .options = shell_text(arguments.lasting),
          .arguments = passed_on.empty() ? "" : " --" + shell_text({passed_on}),
          .seed = arguments.run.shuffle ? std::optional(arguments.run.shuffle->seed) : std::nullopt,
          .selection = arguments.failed ? Strings() : selection_words(arguments)};
}

TextReport Invocation::text_report(Stream stream, TextReport::Detail detail) const {
  return {{.style = style(stream),
           .workspace = workspace.root(),
           .detail = detail,
           .is_live = !arguments.ci && !arguments.run.debugging && takes_control_codes(stream),
           .is_debugging = arguments.run.debugging.has_value()},
          writer(stream),
          [this](std::string_view message) { warn(message); }};
}

void Invocation::warn(std::string_view message) const {
  complain(console, fmt::format("warning: {}", message));
}

void Invocation::name_left_out(const std::vector<LeftOut>& left_out) const {
  if (!left_out.empty()) {
    warn(left_out_line(left_out));
  }
}

RunRequest Invocation::request() const {
  return {.folder = workspace.root(),
          .environment = own_environment(),
          .overrides = arguments.overrides,
          .selection = selection,
          .options = arguments.run};
}

Result<LoadedRun> load_now(RunRequest request) {
  Service service(false);
  Result<LoadedRun> loaded;
  run_loop(await_into(service.load(std::move(request)), loaded));
  return loaded;
}

Result<RunOutcome> Invocation::run(LoadedRun& loaded, RunObserver& observer,
                                   const Service::Work& work) const {
  Cancellation cancellation;
  const InterruptWatch signals([&] { cancellation.request(); });
  const Console::ClosureWatch reader(console, [&] { cancellation.request(); });
  Result<RunOutcome> outcome;
  run_loop(run_once(loaded, observer, cancellation, work, outcome));
  return outcome;
}

void Invocation::explain_no_match(const std::vector<Selector>& unmatched, bool has_projects,
                                  std::string_view absence) const {
  const std::string_view noun = noun_of(selection.purpose);
  for (const Selector& selector : unmatched) {
    complain(console, explain_mismatch(selector, workspace.root(), noun));
  }
  if (!unmatched.empty()) {
    return;
  }
  if (!has_projects) {
    complain(console, fmt::format("found no tests in {}: see `assay doctor`", workspace.root()));
  } else if (!absence.empty()) {
    complain(console, why_nothing_runs(selection.purpose, absence));
  } else if (!selection.tags.empty()) {
    complain(console,
             fmt::format("no selected {} has the tag '{}'. Tags are CTest's labels, .NET's traits "
                         "and categories, and Catch2's and Vitest's tags. For Go's build tags, use "
                         "--tags",
                         noun, join(selection.tags, "' or '")));
  } else if (selection.failed) {
    complain(
        console,
        fmt::format("no selected {} failed in its last run, or those that did are gone", noun));
  } else {
    complain(console, why_nothing_runs(selection.purpose, "") + ": see `assay list`");
  }
}

}  // namespace assay::cli
