#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "adapters/adapter.hpp"
#include "engine/config.hpp"
#include "hosts/smoke/settings.hpp"

namespace assay::cli {
namespace {

constexpr const char* k_about =
    "assay finds and runs Go, .NET, JavaScript and C++ tests, with no configuration.";

constexpr const char* k_examples = R"(Examples:
  assay list                       show the test tree, without building anything
  assay run                        run every test below this folder
  assay run cart_test.go:42        run the test or table row at that line
  assay run --failed               run what failed last time
  assay watch                      rerun what each save can affect
  assay bench --against-ref main   see what a branch does to the benchmarks
  assay smoke ../hello-verse       try an extension with no tests written
  assay -C ../shop doctor          check another folder's projects and tools

Exit codes: 0 passed, 1 failed, 2 could not run, 3 matched no test, 130 interrupted.
Run `assay COMMAND --help` for a command's options.)";

constexpr const char* k_list_examples = R"(Examples:
  assay list internal/cart         the tests in a folder
  assay list --failed --ids        what failed last time, with ids for `assay run --id`
  assay list --refresh --json      build, ask the runners, and print JSON Lines)";

constexpr const char* k_run_examples = R"(Examples:
  assay run internal/cart          the tests in a folder
  assay run cart_test.go:42        the test or table row at that line
  assay run --grep 'Cart.*empty'   the tests whose names match, joined by spaces
  assay run --affected --explain   the tests that changes since their last run can affect, and why
  assay run --since origin/main    the same, for the changes since a git revision
  assay run --coverage --min-coverage 80
  assay run --timeout 30s --retries 2 --junit report.xml)";

constexpr const char* k_watch_examples = R"(Examples:
  assay watch internal/cart    rerun a folder's tests when they or what they import change
  assay watch --coverage       record coverage, so that only the tests of an edited function rerun

Keys: a runs all, f runs the failed, q quits.)";

constexpr const char* k_coverage_examples = R"(Examples:
  assay coverage internal/cart                   the table for a folder's files
  assay coverage cart.go:42                      the tests that reach that line
  assay coverage --grep TestCart                 what some tests reach
  assay coverage --format html > coverage.html   annotated source, in a page that needs no other file)";

constexpr const char* k_debug_examples = R"(Examples:
  assay debug cart_test.go:42                    step through a table row in Delve
  assay debug --wait src/test/sort.test.ts:12    hold the test until a debugger attaches
  assay debug --port 9230 --grep 'sorts lines'   on another port, without waiting)";

constexpr const char* k_bench_examples = R"(Examples:
  assay bench --count 5 internal/cart            the mean and the spread of five samples
  assay bench --save bench.json                  keep a baseline
  assay bench --against bench.json --gate 5      exit with 1 if anything is over 5% slower
  assay bench --against-ref main                 compare with a git revision, sample by sample
  assay bench --profile cpu cart_test.go:42
  assay bench --count 10 --format benchstat > new.txt)";

constexpr const char* k_fuzz_examples = R"(Examples:
  assay fuzz --for 5m internal/cart    share five minutes among a folder's fuzz targets
  assay fuzz triage                    show each crasher, and whether it still fails
  assay fuzz promote                   make seeds of them)";

constexpr const char* k_smoke_examples = R"(Examples:
  assay smoke                                   the extension in this folder
  assay smoke --json --output=smoke.json a.zip
  assay smoke --against smoke.json              what has broken or slowed down since
  assay smoke --profile vscode-desktop --exclude 'publish*' a.vsix

In a realm, an extension has no files and no network. A desktop extension runs in a real Extension
Host, in a throwaway profile and workspace but WITH YOUR RIGHTS, and each of its commands is run:
leave out with --exclude those that publish, delete or pay. As for tests, VS Code may be downloaded.)";

constexpr const char* k_dev_examples = R"(Examples:
  assay dev                    beside `npm run watch`, in the extension's folder
  assay dev --log dev.log ../hello-verse)";

constexpr const char* k_spec_examples = R"(Examples:
  assay spec internal/cart                 what a folder's tests say, with their last verdicts
  assay spec --format html > spec.html     a page that needs no other file)";

constexpr const char* k_focus_examples = R"(Examples:
  assay focus cart_test.go:42              run only that suite or test, until it is unmarked
  assay focus --exclude src/a.test.ts:8    skip that one
  assay focus                              list the markers
  assay focus --remove                     take them all away)";

constexpr const char* k_scaffold_examples = R"(Examples:
  assay scaffold cart/cart.go       for the file's exported functions and methods
  assay scaffold cart.Basket        for the methods of the type Basket, in the folder cart
  assay scaffold cart/cart.go:12    for the type at that line)";

/// Options that are checked here, where the messages can say what to write instead.
struct Unchecked {
  std::optional<std::string> timeout;
  std::optional<std::string> retries;
  std::optional<std::string> jobs;
  std::optional<std::string> port;
  std::optional<std::string> min_coverage;
  std::optional<std::string> since;
  std::optional<std::string> count;
  std::optional<std::string> gate;
  std::optional<std::string> against_ref;
  std::optional<std::string> profile;
  std::optional<std::string> budget;
  std::optional<std::string> call_limit;
  bool affected = false;
  bool wait = false;
};

void add_text(CLI::App& command, const char* name, const char* placeholder,
              std::optional<std::string>& value, const char* help) {
  command
      .add_option_function<std::string>(
          name, [&value](const std::string& given) { value = given; }, help)
      ->type_name(placeholder);
}

void add_selection(CLI::App& command, Arguments& arguments) {
  command.add_option("PATH", arguments.paths, "A folder, a file, or FILE:LINE")->type_name("");
  command.add_option("--id", arguments.ids, "Select a node by its id; can be repeated")
      ->type_name("ID")
      ->allow_extra_args(false);
  add_text(command, "--grep", "REGEX", arguments.grep, "Keep the tests whose names match");
  command.add_flag("--failed", arguments.failed, "Keep the tests that failed last time");
  command.add_flag("--json", arguments.json, "Write JSON Lines to standard output");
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
  add_text(*spec, "--format", "FORMAT", arguments.format, "text (default), markdown, json or html");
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

/// An adapter's settings that have options of their own.
void add_settings(CLI::App& command, const Adapter& adapter, RunOptions& options) {
  Settings& settings = options.settings[std::string(adapter.name())];
  for (const SettingSpec& spec : adapter.settings()) {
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
        ->group(fmt::format("Options for {} projects", adapter.name()));
  }
}

void add_detail(CLI::App& command, Arguments& arguments) {
  CLI::Option* quiet =
      command.add_flag("-q,--quiet", arguments.quiet, "Print only what went wrong");
  command.add_flag("-v,--verbose", arguments.verbose, "Print the output of passing tests too")
      ->excludes(quiet);
}

/// What `run`, `watch` and `debug` share.
CLI::App* add_running(CLI::App* run, Arguments& arguments, Unchecked& unchecked) {
  add_selection(*run, arguments);
  add_text(*run, "--retries", "N", unchecked.retries, "Run a failing test up to N more times");

  run->add_flag("--fail-fast,--bail", arguments.run.fail_fast, "Stop at the first failure");
  run->add_flag("--forbid-only", arguments.run.forbid_focus, "Make a focused test fail");
  run->add_flag("--ci", arguments.ci, "Print plain lines, write no snapshots, and --forbid-only");
  run->add_flag("-u,--update-snapshots", arguments.run.updates_snapshots,
                "Write snapshots that differ anew");
  add_detail(*run, arguments);
  for (const auto& adapter : all_adapters()) {
    add_settings(*run, *adapter, arguments.run);
  }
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
  add_text(*command, "--timeout", "DURATION", unchecked.timeout,
           "Limit for each test; 0 for none (default: 10m)");
  add_text(*command, "-j,--jobs", "N", unchecked.jobs,
           "Processes at once (default: all processors)");
  command->add_flag("--coverage", arguments.run.records_coverage, "Record coverage, and show it");
  command->add_flag("--explain", arguments.explains, "Say why each affected test is chosen");
  return command;
}

CLI::App* add_run(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* run =
      add_testing(app.add_subcommand("run", "Build and run tests"), arguments, unchecked);
  add_minimum(*run, unchecked);
  run->add_flag(
      "--affected", unchecked.affected,
      "Keep the tests that failed, never ran, or that changes since their last run can affect");
  add_text(*run, "--since", "REF", unchecked.since,
           "Keep the tests that the changes since a git revision can affect");
  add_junit(*run, arguments);
  return run->footer(k_run_examples);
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
  add_text(*coverage, "--format", "FORMAT", arguments.format,
           "text (default), markdown, json, html, lcov or cobertura");
  add_minimum(*coverage, unchecked);
  coverage->add_flag("--clear", arguments.clears, "Forget all recorded coverage")
      ->excludes("PATH", "--id", "--grep", "--failed");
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
  add_text(*bench, "--format", "FORMAT", arguments.format, "text (default), json or benchstat");
  add_text(*bench, "--timeout", "DURATION", unchecked.timeout,
           "Limit for each sample; 0 for none (default: 10m)");
  add_detail(*bench, arguments);
  bench->add_flag("--ci", arguments.ci, "Print plain lines, and make a focused benchmark fail");
  return bench->footer(k_bench_examples);
}

CLI::App* add_fuzz(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* fuzz = app.add_subcommand("fuzz", "Search for inputs that fail");
  add_selection(*fuzz, arguments);
  add_text(*fuzz, "--for", "DURATION", unchecked.budget,
           "Time for all targets together; 0 for until stopped (default: 1m)");
  add_text(*fuzz, "-j,--jobs", "N", unchecked.jobs, "Workers at once (default: all processors)");
  add_detail(*fuzz, arguments);
  fuzz->add_flag("--ci", arguments.ci, "Print plain lines, and make a focused target fail");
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
      ->type_name("PROFILE");
  command->add_option("--corpus", options.corpus_file, "In place of its smoke.corpus.json")
      ->type_name("FILE");
  add_text(*command, "--timeout", "MS", unchecked.call_limit,
           "Limit for each call (default: 2000, or for VS Code 10000)");
  command->add_option("--exclude", options.excluded, "Skip these hooks; can be repeated")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  command->add_flag("--include-values", options.includes_values, "Show inputs and results");
  return command;
}

CLI::App* add_smoke(CLI::App& app, Arguments& arguments, Unchecked& unchecked) {
  CLI::App* smoke =
      add_smoking(app.add_subcommand("smoke", "Call each hook of an extension on a corpus"),
                  "Its folder, .zip or .vsix (default: this folder)", arguments, unchecked);
  SmokeArguments& own = arguments.smoke;
  smoke->add_option("--hook", own.options.hooks, "Call only these hooks; can be repeated")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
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

std::optional<double> percent_in(std::string_view text) {
  return parse_real(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
}

Result<> read_duration(const std::optional<std::string>& text, std::string_view flag,
                       std::optional<Duration>& duration) {
  if (!text) {
    return {};
  }
  return parse_duration(*text)
      .map([&](Duration read) { duration = read; })
      .map_error(
          [&](const Error& error) { return Error{fmt::format("{}: {}", flag, error.message)}; });
}

Result<> read_number(const std::optional<std::string>& text, std::string_view flag, int low,
                     int high, std::optional<int>& number) {
  if (text) {
    number = parse_int(*text);
    if (number < low || number > high) {
      return fail("{} must be a whole number from {} to {}, not '{}'", flag, low, high, *text);
    }
  }
  return {};
}

Result<> check(const Unchecked& unchecked, RunOptions& options) {
  return read_duration(unchecked.timeout, "--timeout", options.timeout)
      .and_then([&] { return read_duration(unchecked.budget, "--for", options.fuzz_budget); })
      .and_then([&] {
        return read_number(unchecked.retries, "--retries", 0, k_max_retries, options.retries);
      })
      .and_then([&] { return read_number(unchecked.jobs, "-j", 1, k_max_jobs, options.jobs); });
}

Result<> check_narrowing(const Unchecked& unchecked, Arguments& arguments) {
  RunOptions& options = arguments.run;
  if (const auto& text = unchecked.min_coverage) {
    const double minimum = percent_in(*text).value_or(-1);
    if (!is_percentage(minimum)) {
      return fail("--min-coverage must be a number from 0 to 100, not '{}'", *text);
    }
    options.min_coverage = minimum;
    options.records_coverage = true;
  }
  if (unchecked.since == "") {
    return fail("--since is empty: give a git revision, such as HEAD or origin/main");
  }
  if (unchecked.affected || unchecked.since) {
    options.affected = {.since = unchecked.since.value_or("")};
  } else if (arguments.explains && arguments.command == Arguments::Command::run) {
    return fail("--explain says why --affected or --since chooses a test: add one of them");
  }
  return {};
}

Result<> check_benchmarking(const Unchecked& unchecked, Arguments& arguments) {
  Benchmarking& options = arguments.run.bench;
  const std::string format = arguments.format.value_or("json");
  if (!is_one_of(format, {"text", "json", "benchstat"}) || (arguments.json && format != "json")) {
    return fail("--format must be text, json or benchstat, without --json, not '{}'", format);
  }
  arguments.json = arguments.json || arguments.format == "json";
  if (const auto& text = unchecked.gate) {
    options.gate = percent_in(*text);
    if (!options.gate) {
      return fail("--gate must be a number of percent, such as 5, not '{}'", *text);
    }
  }
  if (unchecked.against_ref == "" || unchecked.profile == "") {
    return fail("{} is empty: give it a value, or leave it out",
                unchecked.profile == "" ? "--profile" : "--against-ref");
  }
  options.against_revision = unchecked.against_ref.value_or("");
  options.profile = unchecked.profile.value_or("");
  return read_number(unchecked.count, "--count", 1, Benchmarking::k_max_count, options.count)
      .and_then([&] { return options.check(); });
}

Purpose purpose_of(std::string_view command) {
  if (is_one_of(command, {"bench", "fuzz"})) {
    return command == "bench" ? Purpose::bench : Purpose::fuzz;
  }
  return is_one_of(command, {"run", "watch", "debug"}) ? Purpose::test : Purpose::look;
}

Result<> check_debugging(const Unchecked& unchecked, RunOptions& options) {
  std::optional<int> port;
  return read_number(unchecked.port, "--port", 0, std::numeric_limits<std::uint16_t>::max(), port)
      .map([&] { options.debugging = {port, unchecked.wait}; });
}

Result<> complete(const Unchecked& unchecked, std::string_view command, Arguments& arguments) {
  if (arguments.ci && arguments.run.updates_snapshots) {
    return fail("snapshots are read-only under --ci: leave out --ci or --update-snapshots");
  }
  if (!arguments.marker &&
      (!arguments.paths.empty() || !arguments.ids.empty() || arguments.grep || arguments.failed)) {
    arguments.marker = Marker::focus;
  }
  arguments.run.forbid_focus = arguments.run.forbid_focus || arguments.ci;
  arguments.run.is_ci = arguments.ci;
  arguments.purpose = purpose_of(command);
  if (const auto& text = unchecked.call_limit) {
    const Result<Duration> limit = smoke::parse_call_limit(*text);
    if (!limit) {
      return fail("--timeout {}", limit.error().message);
    }
    arguments.smoke.options.timeout = *limit;
  }
  return check(unchecked, arguments.run)
      .and_then([&] { return check_narrowing(unchecked, arguments); })
      .and_then([&] {
        return command == "debug" ? check_debugging(unchecked, arguments.run) : Result<>();
      })
      .and_then([&] {
        return command == "bench" ? check_benchmarking(unchecked, arguments) : Result<>();
      });
}

}  // namespace

Result<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  Unchecked unchecked;
  CLI::App app(k_about, "assay");
  app.fallthrough()->require_subcommand(0, 1);
  app.set_version_flag("--version", "assay " ASSAY_VERSION, "Print the version and exit");
  app.add_option("-C", arguments.folder, "Work in DIR instead of the current folder")
      ->type_name("DIR");
  std::vector commands{
      std::pair{add_list(app, arguments), Arguments::Command::list},
      std::pair{add_run(app, arguments, unchecked), Arguments::Command::run},
      std::pair{add_watch(app, arguments, unchecked), Arguments::Command::watch},
      std::pair{add_debug(app, arguments, unchecked), Arguments::Command::run},
      std::pair{add_bench(app, arguments, unchecked), Arguments::Command::run},
      std::pair{add_fuzz(app, arguments, unchecked), Arguments::Command::run},
      std::pair{add_smoke(app, arguments, unchecked), Arguments::Command::smoke},
      std::pair{add_dev(app, arguments, unchecked), Arguments::Command::dev},
      std::pair{add_coverage(app, arguments, unchecked), Arguments::Command::coverage},
      std::pair{add_spec(app, arguments), Arguments::Command::spec},
      std::pair{add_focus(app, arguments), Arguments::Command::focus},
      std::pair{add_scaffold(app, arguments), Arguments::Command::scaffold},
      std::pair{add_serve(app), Arguments::Command::serve},
      std::pair{app.add_subcommand("doctor", "Show what was found, and what is missing"),
                Arguments::Command::doctor},
      std::pair{app.add_subcommand("host", "Lend Extension Hosts to the Vitest plugin")->group(""),
                Arguments::Command::host}};
  CLI::App& fuzz = *app.get_subcommand("fuzz");
  commands.insert(
      commands.begin(),
      {{add_crasher_command(fuzz, "triage", "Decode and replay the crashers", arguments),
        Arguments::Command::triage},
       {add_crasher_command(fuzz, "promote", "Make seeds of the pending crashers", arguments),
        Arguments::Command::promote}});
  app.footer(k_examples);
  const auto chosen = [&] {
    return std::ranges::find_if(commands, [](const auto& each) { return each.first->parsed(); });
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Arguments{.text = app.help()};
  } catch (const CLI::CallForVersion& version) {
    return Arguments{.text = fmt::format("{}\n", version.what())};
  } catch (const CLI::ParseError& error) {
    return fail("{}. See `assay {}--help`", error.what(),
                chosen() == commands.end()
                    ? ""
                    : (chosen()->first->get_parent() == &fuzz ? "fuzz " : "") +
                          chosen()->first->get_name() + " ");
  }
  if (chosen() == commands.end()) {
    return fail(
        "name a command: list, run, watch, debug, bench, fuzz, smoke, dev, coverage, spec, "
        "focus, scaffold, serve or doctor. See `assay --help`");
  }
  arguments.command = chosen()->second;
  return complete(unchecked, chosen()->first->get_name(), arguments).map([&] { return arguments; });
}

}  // namespace assay::cli
