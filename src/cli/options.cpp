// A placeholder also tells the shells what to complete: see `OptionOutline`.
#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/completions.hpp"
#include "cli/habits.hpp"
#include "cli/help_texts.hpp"
#include "cli/manual_page.hpp"
#include "interfaces/ecosystem.hpp"

namespace assay::cli {
namespace {

/// Without CLI11's notes on each option, such as "Excludes: --quiet".
class PlainFormatter final : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_items_expected_max() > 0 ? " " + option->get_type_name() : "";
  }
};

void add_text(CLI::App& command, const char* name, const char* placeholder,
              std::optional<std::string>& value, const char* help) {
  command
      .add_option_function<std::string>(
          name, [&value](const std::string& given) { value = given; }, help)
      ->type_name(placeholder);
}

CLI::Option* add_many(CLI::App& command, const char* name, const char* placeholder, Strings& values,
                      const char* help) {
  return command.add_option(name, values, help)->type_name(placeholder)->allow_extra_args(false);
}

void add_places(CLI::App& command, Arguments& arguments) {
  command.add_option("PATH", arguments.paths, "A folder, a file, or FILE:LINE")->type_name("");
  add_many(command, "--id", "ID", arguments.ids, "Select a node by its id; can be repeated");
}

void add_json(CLI::App& command, Arguments& arguments) {
  command.add_flag("--json", arguments.json, "Write JSON Lines to standard output");
}

void add_selection(CLI::App& command, Arguments& arguments) {
  add_places(command, arguments);
  add_text(command, "--grep", "REGEX", arguments.grep, "Keep the tests whose names match");
  add_text(command, "--skip", "REGEX", arguments.skip, "Leave out the tests whose names match");
  add_many(command, "--tag", "TAG", arguments.tags,
           "Keep the tests with this label, category or tag; can be repeated");
  add_many(command, "--skip-tag", "TAG", arguments.skipped_tags,
           "Leave out the tests with this one; can be repeated");
  command.add_flag("--failed", arguments.failed, "Keep the tests that failed last time");
  add_json(command, arguments);
}

CLI::App* add_list(CLI::App& app, Arguments& arguments) {
  CLI::App* list = app.add_subcommand("list", "Show the test tree and the last verdicts");
  add_selection(*list, arguments);
  list->add_flag("--refresh", arguments.refresh,
                 "Build first, and ask the runners for their tests");
  list->add_flag("--ids", arguments.show_ids, "Show each node's id");
  list->add_flag("--history", arguments.show_history, "Show each test's recent verdicts");
  return list->footer(k_list_examples);
}

CLI::App* add_spec(CLI::App& app, Arguments& arguments) {
  CLI::App* spec = app.add_subcommand("spec", "Show the tests as a readable specification");
  add_selection(*spec, arguments);
  spec->get_option("--json")->description("The same as --format json");
  add_text(*spec, "--format", "text|markdown|json|html", arguments.format,
           "How to write it (default: text)");
  return spec->footer(k_spec_examples);
}

CLI::App* add_focus(CLI::App& app, Arguments& arguments) {
  CLI::App* focus = app.add_subcommand("focus", "Add, remove or list focus and exclusion markers");
  add_selection(*focus, arguments);
  CLI::Option* exclude = focus->add_flag_callback(
      "--exclude", [&] { arguments.marker = Marker::exclusion; }, "Exclude the selection instead");
  focus
      ->add_flag_callback(
          "--remove", [&] { arguments.marker = Marker::none; },
          "Remove every marker in the selection")
      ->excludes(exclude);
  return focus->footer(k_focus_examples);
}

CLI::App* add_scaffold(CLI::App& app, Arguments& arguments) {
  CLI::App* scaffold = app.add_subcommand("scaffold", "Write the skeleton of a Go test suite");
  scaffold->add_option("TARGET", arguments.target, "FILE.go, FILE.go:LINE or FOLDER.Type")
      ->required()
      ->type_name("");
  return scaffold->footer(k_scaffold_examples);
}

CLI::App* add_serve(CLI::App& app) {
  CLI::App* serve = app.add_subcommand("serve", "Be an editor's language server");
  serve->add_flag("--stdio")->description("Speak on standard input and output, as it always does");
  return serve;
}

/// An ecosystem's settings that have options of their own.
void add_settings(CLI::App& command, const Ecosystem& ecosystem, RunOptions& options) {
  Settings& settings = options.settings[std::string(ecosystem.name)];
  for (const SettingSpec& spec : ecosystem.settings) {
    if (spec.option.empty()) {
      continue;
    }
    const std::string option(spec.option);
    const std::string help(spec.help);
    const auto set = [&settings, name = spec.name](const auto& value) {
      settings.values[std::string(name)] = value;
    };
    CLI::Option* added = nullptr;
    if (spec.type == SettingSpec::Type::flag) {
      added = command.add_flag_callback(option, [set] { set(true); }, help);
    } else if (spec.type == SettingSpec::Type::list) {
      added = command.add_option(option)->description(help)->take_all()->each(
          [&settings, name = spec.name](const std::string& given) {
            auto& value = settings.values.try_emplace(std::string(name), Strings()).first->second;
            std::get<Strings>(value).push_back(given);
          });
    } else {
      added = command.add_option(option)->description(help)->each(set);
    }
    added->type_name(std::string(spec.placeholder))
        ->group(fmt::format("Options for {} projects", ecosystem.name));
  }
}

void add_detail(CLI::App& command, Arguments& arguments) {
  CLI::Option* quiet =
      command.add_flag("-q,--quiet", arguments.quiet, "Print only what went wrong");
  command.add_flag("-v,--verbose", arguments.verbose, "Print the output of passing tests too")
      ->excludes(quiet);
}

void add_ci(CLI::App& command, Unchecked& unchecked, const char* help) {
  CLI::Option* ci = command.add_flag_callback("--ci", [&] { unchecked.ci = true; }, help);
  command
      .add_flag_callback(
          "--no-ci", [&] { unchecked.ci = false; }, "Do not take CI=true to mean --ci")
      ->excludes(ci);
}

void add_overrides(CLI::App& command, Unchecked& unchecked) {
  add_many(command, "--env", "NAME=VALUE", unchecked.variables, "Set a variable; can be repeated");
  add_many(command, "--set", "KEY=VALUE", unchecked.assignments,
           "Replace a setting of assay.toml; can be repeated");
}

void add_configuration(CLI::App& command, Arguments& arguments, Unchecked& unchecked) {
  add_overrides(command, unchecked);
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    add_settings(command, ecosystem, arguments.run);
  }
}

/// What shapes each run of a test.
void add_circumstances(CLI::App& command, Arguments& arguments, Unchecked& unchecked) {
  add_text(command, "--seed", "N", unchecked.seed, "Shuffle the tests as this seed did before");
  add_configuration(command, arguments, unchecked);
}

void add_limits(CLI::App& command, Unchecked& unchecked) {
  add_text(command, "--timeout", "DURATION", unchecked.timeout,
           "Limit for each test; 0 for none (default: 10m)");
  add_text(command, "-j,--jobs", "N", unchecked.jobs,
           "Processes at once (default: all processors; 1 for CTest)");
}

/// What `run`, `watch` and `debug` share.
CLI::App* add_running(CLI::App* run, Arguments& arguments, Unchecked& unchecked) {
  add_selection(*run, arguments);
  add_text(*run, "--retries", "N", unchecked.retries, "Run a failing test up to N more times");

  run->add_flag("--fail-fast,--bail", arguments.run.fail_fast, "Stop at the first failure");
  run->add_flag("--forbid-only", arguments.run.forbid_focus, "Make a focused test fail");
  add_ci(*run, unchecked, "Print plain lines, write no snapshots, and --forbid-only");
  run->add_flag("-u,--update-snapshots", arguments.run.updates_snapshots,
                "Write snapshots that differ anew");
  add_detail(*run, arguments);
  run->add_flag("--shuffle", unchecked.shuffle, "Run the tests in a random order");
  add_circumstances(*run, arguments, unchecked);
  return run;
}

void add_junit(CLI::App& command, Arguments& arguments) {
  add_text(command, "--junit", "FILE", arguments.junit, "Also write a JUnit XML report");
}

void add_minimum(CLI::App& command, Unchecked& unchecked) {
  add_text(command, "--min-coverage", "PERCENT", unchecked.min_coverage,
           "Exit with 1 if fewer statements are covered");
}

/// What `run` and `watch` share.
CLI::App* add_testing(CLI::App* command, Arguments& arguments, Unchecked& unchecked) {
  add_running(command, arguments, unchecked);
  add_limits(*command, unchecked);
  add_text(*command, "--repeat", "N", unchecked.repeat, "Run each test N times");
  command->add_flag("--until-fail", unchecked.until_fail, "Repeat the tests until one fails");
  add_text(*command, "--for", "DURATION", unchecked.budget,
           "Repeat the tests for this long; 0 for until stopped");
  command->add_flag("--fail-on-flaky", arguments.run.fails_on_flaky,
                    "Exit with 1 if a test passes only on a retry");
  command->add_flag("--coverage", arguments.run.records_coverage, "Record coverage, and show it");
  command->add_flag("--per-test", arguments.run.records_per_test,
                    "As --coverage, for each test, so that later runs select by function");
  command->add_flag("--explain", arguments.explains, "Say why each affected test is chosen");
  return command;
}

CLI::App* add_run(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* run =
      add_testing(app.add_subcommand("run", "Build and run tests"), arguments, unchecked);
  run->alias("test");
  add_minimum(*run, unchecked);
  run->add_flag(
      "--affected", unchecked.affected,
      "Keep the tests that failed, never ran, or that changes since their last run can affect");
  add_text(*run, "--since", "REF", unchecked.since,
           "Keep the tests that the changes since a git revision can affect");
  add_text(*run, "--shard", "K/N|auto", unchecked.shard,
           "Run one of N parts of the selection; auto asks the scheduler");
  add_text(*run, "--timings", "FILE", arguments.timings,
           "Make the shards even in time, by an earlier report");
  add_junit(*run, arguments);
  return run->footer(k_run_examples);
}

CLI::App* add_flaky(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* flaky =
      app.add_subcommand("flaky", "Find why a test fails only sometimes, or list those that do");
  add_selection(*flaky, arguments);
  add_text(*flaky, "--for", "DURATION", unchecked.budget,
           "Time for the search; 0 for no limit (default: 5m)");
  add_limits(*flaky, unchecked);
  add_ci(*flaky, unchecked, "Print plain lines, and write no snapshots");
  add_circumstances(*flaky, arguments, unchecked);
  return flaky->footer(k_flaky_examples);
}

CLI::App* add_verify(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* verify =
      app.add_subcommand("verify", "Check that assay agrees with each project's own test command");
  add_places(*verify, arguments);
  verify->get_option("PATH")->description(
      "A folder or a file. Each project that it reaches runs whole");
  add_json(*verify, arguments);
  add_configuration(*verify, arguments, unchecked);
  return verify->footer(k_verify_examples);
}

CLI::App* add_import(CLI::App& app, Arguments& arguments) {
  CLI::App* command =
      app.add_subcommand("import", "Merge test and coverage reports into the store");
  command
      ->add_option("FILE", arguments.reports,
                   "A report such as JUnit XML, TRX, go test -json, lcov or Cobertura; "
                   "- is the standard input")
      ->required()
      ->type_name("");
  command->add_flag("--partial", arguments.is_partial, "Accept some shards without the others");
  command->add_flag("--json", arguments.json, "Write JSON Lines to standard output");
  add_junit(*command, arguments);
  command->add_flag("-v,--verbose", arguments.verbose, "Print every result, with its output");
  return command->footer(k_import_examples);
}

CLI::App* add_watch(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  return add_testing(app.add_subcommand("watch", "Rerun the tests that each change can affect"),
                     arguments, unchecked)
      ->footer(k_watch_examples);
}

CLI::App* add_coverage(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* coverage = app.add_subcommand("coverage", "Show the recorded coverage");
  add_selection(*coverage, arguments);
  coverage->get_option("PATH")->description("A folder or a file of sources, or FILE:LINE");
  coverage->get_option("--json")->description("The same as --format json");
  add_text(*coverage, "--format", "text|markdown|json|html|lcov|cobertura|go", arguments.format,
           "How to write it (default: text)");
  add_minimum(*coverage, unchecked);
  coverage->add_flag("--clear", arguments.clears, "Forget all recorded coverage")
      ->excludes("PATH", "--id", "--grep", "--skip", "--tag", "--skip-tag", "--failed");
  return coverage->footer(k_coverage_examples);
}

CLI::App* add_debug(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* debug = add_running(app.add_subcommand("debug", "Run tests under their debugger"),
                                arguments, unchecked);
  add_junit(*debug, arguments);
  add_text(*debug, "--port", "N", unchecked.port,
           "The port on 127.0.0.1; 0 for any (default: 9229 for Node, any for Delve)");
  debug->add_flag("--wait", unchecked.wait, "Wait for a debugger to attach, and start none here");
  return debug->footer(k_debug_examples);
}

/// Without its file, it stands for the baseline of `.gotest.yml`.
void add_baseline(CLI::App& command, const char* name, std::optional<std::string>& file,
                  const char* help) {
  command
      .add_option_function<std::string>(
          name, [&file](const std::string& given) { file = given; }, help)
      ->type_name("[FILE]")
      ->expected(0, 1);
}

CLI::App* add_bench(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* bench = app.add_subcommand("bench", "Measure benchmarks, and compare them");
  Benchmarking& options = arguments.run.bench;
  add_selection(*bench, arguments);
  add_text(*bench, "--count", "N", unchecked.count,
           "Samples of each (default: 5 to save or compare, else 1)");
  add_baseline(*bench, "--save", options.save, "Save them as a baseline (default: .gotest.yml's)");
  add_baseline(*bench, "--against", options.against, "Compare them with a baseline");
  add_text(*bench, "--against-ref", "REF", unchecked.against_ref,
           "Compare them with a git revision, in alternating samples");
  add_text(*bench, "--gate", "PERCENT", unchecked.gate,
           "Exit with 1 on a significant slowdown past this");
  add_text(*bench, "--profile", "cpu|mem", unchecked.profile, "Write a profile of each, for pprof");
  add_text(*bench, "--format", "text|json|benchstat", arguments.format,
           "How to write them (default: text)");
  add_text(*bench, "--timeout", "DURATION", unchecked.timeout,
           "Limit for each sample; 0 for none (default: 10m)");
  add_detail(*bench, arguments);
  add_overrides(*bench, unchecked);
  add_ci(*bench, unchecked, "Print plain lines, and make a focused benchmark fail");
  return bench->footer(k_bench_examples);
}

CLI::App* add_fuzz(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* fuzz = app.add_subcommand("fuzz", "Search for inputs that fail");
  add_selection(*fuzz, arguments);
  add_text(*fuzz, "--for", "DURATION", unchecked.budget,
           "Time for all targets together; 0 for until stopped (default: 1m)");
  add_text(*fuzz, "-j,--jobs", "N", unchecked.jobs, "Workers at once (default: all processors)");
  add_detail(*fuzz, arguments);
  add_overrides(*fuzz, unchecked);
  add_ci(*fuzz, unchecked, "Print plain lines, and make a focused target fail");
  return fuzz->require_subcommand(0, 1)->footer(k_fuzz_examples);
}

CLI::App* add_crasher_command(CLI::App& fuzz, const char* name, const char* help,
                              Arguments& arguments) {
  CLI::App* command = fuzz.add_subcommand(name, help);
  add_selection(*command, arguments);
  command->get_option("PATH")->description("A folder, a file, FILE:LINE or a corpus file");
  return command;
}

/// What `smoke` and `dev` share.
CLI::App* add_smoking(CLI::App* command, const char* path_help, Arguments& arguments,
                      Unchecked& unchecked) {
  SmokeOptions& options = arguments.smoke.options;
  command->add_option("PATH", arguments.smoke.path, path_help)->type_name("");
  command
      ->add_option("--profile", options.profile,
                   "Its host: a built-in profile, or a folder with one")
      ->type_name("bible|vscode-desktop|vscode-web|DIR");
  command->add_option("--corpus", options.corpus_file, "In place of its smoke.corpus.json")
      ->type_name("FILE");
  add_text(*command, "--timeout", "MS", unchecked.call_limit,
           "Limit for each call (default: 2000, or for VS Code 10000)");
  add_many(*command, "--exclude", "PATTERN", options.excluded, "Skip these hooks; can be repeated");
  command->add_flag("--include-values", options.includes_values, "Show inputs and results");
  return command;
}

CLI::App* add_smoke(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* smoke =
      add_smoking(app.add_subcommand("smoke", "Call each hook of an extension on a corpus"),
                  "Its folder, .zip or .vsix (default: this folder)", arguments, unchecked);
  SmokeArguments& own = arguments.smoke;
  add_many(*smoke, "--hook", "PATTERN", own.options.hooks,
           "Call only these hooks; can be repeated");
  smoke->add_option("--input", own.options.place, "Only with this input, such as 'verseIds[3]'")
      ->type_name("PLACE");
  smoke->add_flag("--json", arguments.json, "Write the JSON envelope instead");
  smoke->add_flag("--ascii", own.is_ascii, "Write only ASCII");
  add_text(*smoke, "--output", "FILE", own.output, "Write the report there instead");
  add_text(*smoke, "--against", "FILE", own.against, "Compare with an earlier envelope");
  add_detail(*smoke, arguments);
  smoke->get_option("--verbose")->description("Print all that the extension logs");
  return smoke->footer(k_smoke_examples);
}

CLI::App* add_dev(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* dev =
      add_smoking(app.add_subcommand("dev", "Keep an extension running, and reload each build"),
                  "Its folder (default: this one)", arguments, unchecked);
  add_text(*dev, "--log", "FILE", arguments.smoke.output,
           "Add its log to this file (default: one in your cache)");
  return dev->footer(k_dev_examples);
}

CLI::App* add_completions(CLI::App& app, Arguments& arguments) {
  CLI::App* completions = app.add_subcommand("completions", "Print a shell's completion script");
  completions->add_option("SHELL", arguments.target, "The shell to write it for")
      ->required()
      ->type_name("bash|zsh|fish");
  return completions->footer(k_completions_examples);
}

/// Each comes before the command that it belongs to.
std::vector<std::pair<CLI::App*, Arguments::Command>> add_commands(CLI::App& app,
                                                                   Arguments& arguments,
                                                                   Unchecked& unchecked) {
  using enum Arguments::Command;
  std::vector commands{
      std::pair{add_list(app, arguments), list},
      std::pair{add_run(app, arguments, unchecked), run},
      std::pair{add_watch(app, arguments, unchecked), watch},
      std::pair{add_debug(app, arguments, unchecked), run},
      std::pair{add_flaky(app, arguments, unchecked), flaky},
      std::pair{add_verify(app, arguments, unchecked), verify},
      std::pair{add_bench(app, arguments, unchecked), run},
      std::pair{add_fuzz(app, arguments, unchecked), run},
      std::pair{add_smoke(app, arguments, unchecked), smoke},
      std::pair{add_dev(app, arguments, unchecked), dev},
      std::pair{add_import(app, arguments), import_reports},
      std::pair{add_coverage(app, arguments, unchecked), coverage},
      std::pair{add_spec(app, arguments), spec},
      std::pair{add_focus(app, arguments), focus},
      std::pair{add_scaffold(app, arguments), scaffold},
      std::pair{add_serve(app), serve},
      std::pair{app.add_subcommand("doctor", "Show what was found, and what is missing"), doctor},
      std::pair{add_completions(app, arguments), print},
      std::pair{app.add_subcommand("manual", "Print the manual page, in roff")->group(""), print},
      std::pair{app.add_subcommand("host", "Lend Extension Hosts to the Vitest plugin")->group(""),
                host}};
  CLI::App& fuzz = *app.get_subcommand("fuzz");
  commands.insert(
      commands.begin(),
      {{add_crasher_command(fuzz, "triage", "Decode and replay the crashers", arguments), triage},
       {add_crasher_command(fuzz, "promote", "Make seeds of the pending crashers", arguments),
        promote}});
  return commands;
}

/// As it is typed: "assay fuzz triage".
std::string full_name(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return (parent == nullptr ? "" : full_name(*parent) + " ") + command.get_name();
}

OptionOutline outline_of(const CLI::Option& option) {
  OptionOutline outline{.help = option.get_description(), .is_required = option.get_required()};
  for (const std::string& letter : option.get_snames()) {
    outline.names.push_back("-" + letter);
  }
  for (const std::string& word : option.get_lnames()) {
    outline.names.push_back("--" + word);
  }
  if (option.get_items_expected_max() > 0) {
    outline.placeholder = option.get_type_name();
  }
  if (option.get_positional() && outline.placeholder.empty()) {
    outline.placeholder = option.get_name(true);
  }
  outline.takes_many = option.get_positional() && option.get_expected_max() > 1;
  return outline;
}

/// Hidden commands are left out.
CommandOutline outline_of(const CLI::App& command) {
  CommandOutline outline{.name = full_name(command),
                         .summary = command.get_description(),
                         .notes = command.get_footer()};
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) {
      outline.operand = outline_of(*option);
    } else {
      outline.options.push_back(outline_of(*option));
    }
  }
  for (const CLI::App* child : command.get_subcommands({})) {
    if (!child->get_group().empty()) {
      outline.commands.push_back(outline_of(*child));
    }
  }
  return outline;
}

std::string write_manual(CommandOutline program) {
  program.notes = k_examples;
  return write_manual_page(program, {.version = ASSAY_VERSION,
                                     .description = k_description,
                                     .sections = {{"EXIT STATUS", k_exit_codes},
                                                  {"ENVIRONMENT", k_variables},
                                                  {"FILES", k_files},
                                                  {"SEE ALSO", k_further_reading}}});
}

Error no_command(const CommandOutline& program, std::string_view lead) {
  Strings names;
  for (const CommandOutline& command : program.commands) {
    names.emplace_back(command.word());
  }
  const std::string last = names.back();
  names.pop_back();
  return {fmt::format("{}: {} or {}. See `assay --help`", lead, join(names, ", "), last)};
}

/// Takes away what follows `--`, if the command passes that on to its tests.
Strings take_passed_on(Strings& words) {
  const auto dashes = std::ranges::find(words, "--");
  const std::size_t position = !words.empty() && words.front() == "-C" ? 2 : 0;
  if (dashes == words.end() || position >= words.size() ||
      !is_one_of(words[position], {"run", "test", "watch", "debug", "flaky"})) {
    return {};
  }
  Strings rest(dashes + 1, words.end());
  words.erase(dashes, words.end());
  return rest;
}

/// Those of the given options that bear on how a test runs.
std::vector<Strings> lasting_options(const CLI::App& command) {
  std::vector<Strings> given;
  for (const CLI::Option* option : command.get_options()) {
    const std::string name = option->get_name();
    if (is_one_of(name, {"--env", "--set"}) || option->get_group().starts_with("Options for ")) {
      for (const std::string& value : option->results()) {
        given.push_back(option->get_items_expected_max() > 0 ? Strings{name, value}
                                                             : Strings{name});
      }
    }
  }
  return given;
}

/// Backwards, as CLI11 takes them. `assay help run` is `assay run --help`.
Strings words_to_parse(Strings words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  std::ranges::reverse(words);
  return words;
}

GivenOptions printing(std::string text) {
  return {.arguments = {.text = std::move(text)}};
}

}  // namespace

Result<GivenOptions> read_options(int argc, const char* const* argv) {
  GivenOptions given;
  CLI::App app(k_about, "assay");
  app.formatter(std::make_shared<PlainFormatter>())->fallthrough()->require_subcommand(0, 1);
  app.set_version_flag("--version", "assay " ASSAY_VERSION, "Print the version and exit");
  add_text(app, "-C", "DIR", given.arguments.folder,
           "The workspace (default: the one around the current folder)");
  const auto commands = add_commands(app, given.arguments, given.unchecked);
  app.footer(fmt::format("{}\n\n{}", k_examples, k_help_ending));
  const auto chosen = [&] {
    return std::ranges::find_if(commands, [](const auto& each) { return each.first->parsed(); });
  };
  Strings words(argv + std::min(argc, 1), argv + argc);
  given.arguments.run.arguments = take_passed_on(words);
  try {
    app.parse(words_to_parse(words));
  } catch (const CLI::CallForHelp&) {
    return printing(app.help());
  } catch (const CLI::CallForVersion& version) {
    return printing(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& error) {
    if (const Strings rest = app.remaining();
        chosen() == commands.end() && !rest.empty() && !rest.front().starts_with('-')) {
      return fail(
          no_command(outline_of(app), fmt::format("'{}' is none of the commands", rest.front())));
    }
    return fail("{}. See `{} --help`", answer_to_habit(words).value_or(error.what()),
                full_name(chosen() == commands.end() ? app : *chosen()->first));
  }
  if (chosen() == commands.end()) {
    return fail(no_command(outline_of(app), "name a command"));
  }
  given.arguments.command = chosen()->second;
  given.command_name = chosen()->first->get_name();
  given.arguments.lasting = lasting_options(*chosen()->first);
  if (given.command_name == "completions") {
    return write_completions(outline_of(app), given.arguments.target).map(printing);
  }
  if (given.command_name == "manual") {
    return printing(write_manual(outline_of(app)));
  }
  return given;
}

}  // namespace assay::cli
