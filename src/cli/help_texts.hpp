// The prose of `--help` and of the manual page. An indented line is a term, two or more spaces, and
// what it means.
#pragma once

namespace assay::cli {

constexpr const char* k_about =
    "assay finds and runs Go, .NET, JavaScript and C++ tests, with no configuration.";

constexpr const char* k_examples = R"(Examples:
  assay list                       show the test tree, without building anything
  assay run                        run every test below this folder
  assay run cart/cart_test.go:16   run the test or table row at that line
  assay run --failed               run what failed last time
  assay watch                      rerun what each save can affect
  assay bench --against-ref main   see what a branch does to the benchmarks
  assay smoke ../bible-extension   try an extension with no tests written
  assay -C ../cmake doctor         check another folder's projects and tools)";

constexpr const char* k_help_ending =
    R"(Exit codes: 0 passed, 1 failed, 2 could not run, 3 matched no test, 130 interrupted.
Run `assay COMMAND --help` for a command's options.)";

constexpr const char* k_list_examples = R"(Examples:
  assay list cart               the tests in a folder
  assay list --failed --ids     what failed last time, with ids for `assay run --id`
  assay list --refresh --json   build, ask the runners, and print JSON Lines)";

constexpr const char* k_run_examples = R"(Examples:
  assay run cart                    the tests in a folder
  assay run cart/cart_test.go:16    the test or table row at that line
  assay run --grep 'Total.*empty'   the tests whose names match, joined by spaces
  assay run --affected --explain    the tests that changes since their last run can affect, and why
  assay run --since origin/main     the same, for the changes since a git revision
  assay run --shard 2/4 --json      a quarter of them, for `assay import` to merge
  assay run cart -- -short          give the rest to the test program or framework
  assay run cart --repeat 100       how often each test fails, and in what ways
  assay run --coverage --min-coverage 80
  assay run --timeout 30s --retries 2 --junit report.xml)";

constexpr const char* k_flaky_examples = R"(Examples:
  assay flaky                                  the tests that have passed and failed on the same inputs
  assay flaky cart/cart_test.go:16 --for 2s    why that test fails, and a command that shows it)";

constexpr const char* k_verify_examples =
    R"(It runs the tests twice, and again if the two sides differ.

Examples:
  assay verify        compare with go test, npm test, ctest or dotnet test
  assay verify cart   only the projects that this folder reaches)";
constexpr const char* k_import_examples = R"(Examples:
  assay import shard-*.jsonl --junit all.xml   merge shards; it fails if one is missing
  assay import ci/results.xml                  then `assay run --failed` reruns what failed there
  assay import lcov.info                       then `assay coverage` shows it)";

constexpr const char* k_watch_examples = R"(Examples:
  assay watch cart         rerun a folder's tests when they or what they import change
  assay watch --coverage   record coverage, so that only the tests of an edited function rerun

Keys: a runs all, f runs the failed, q quits.)";

constexpr const char* k_coverage_examples = R"(Examples:
  assay coverage cart                            the table for a folder's files
  assay coverage cart/cart.go:18                 the tests that reach that line
  assay coverage --grep TestTotal                what some tests reach
  assay coverage --format html > coverage.html   annotated source, in a page that needs no other file)";

constexpr const char* k_debug_examples = R"(Examples:
  assay debug cart/cart_test.go:16                  step through a table row in Delve
  assay debug --wait src/test/extension.test.ts:8   hold the test until a debugger attaches
  assay debug --port 9230 --grep selection          on another port, without waiting)";

constexpr const char* k_bench_examples = R"(Examples:
  assay bench --count 5 money                 the mean and the spread of five samples
  assay bench --save bench.json               keep a baseline
  assay bench --against bench.json --gate 5   exit with 1 if anything is over 5% slower
  assay bench --against-ref main              compare with a git revision, sample by sample
  assay bench --profile cpu money
  assay bench --count 10 --format benchstat > new.txt)";

constexpr const char* k_fuzz_examples = R"(Examples:
  assay fuzz --for 30s money   share 30 seconds among a folder's fuzz targets
  assay fuzz triage            show each crasher, and whether it still fails
  assay fuzz promote           make seeds of them)";

constexpr const char* k_smoke_examples = R"(Examples:
  assay smoke                        the extension in this folder
  assay smoke --json --output=smoke.json a.zip
  assay smoke --against smoke.json   what has broken or slowed down since
  assay smoke --profile vscode-desktop --exclude 'publish*' a.vsix

In a realm, an extension has no files and no network. A desktop extension runs in a real Extension
Host, in a throwaway profile and workspace but WITH YOUR RIGHTS, and each of its commands is run:
leave out with --exclude those that publish, delete or pay. As for tests, VS Code may be downloaded.)";

constexpr const char* k_dev_examples = R"(Examples:
  assay dev   beside `npm run watch`, in the extension's folder
  assay dev --log dev.log ../bible-extension)";

constexpr const char* k_spec_examples = R"(Examples:
  assay spec cart                        what a folder's tests say, with their last verdicts
  assay spec --format html > spec.html   a page that needs no other file)";

constexpr const char* k_focus_examples = R"(Examples:
  assay focus src/test/extension.test.ts:8   run only that suite or test, until it is unmarked
  assay focus --exclude --grep warns         skip the tests whose names match
  assay focus                                list the markers
  assay focus --remove                       take them all away)";

constexpr const char* k_scaffold_examples = R"(Examples:
  assay scaffold cart/cart.go        for the file's exported functions and methods
  assay scaffold money.Cents         for the methods of the type Cents, in the folder money
  assay scaffold money/money.go:11   for the type at that line)";

constexpr const char* k_completions_examples = R"(Examples:
  assay completions bash > ~/.local/share/bash-completion/completions/assay
  assay completions zsh > ~/.zfunc/_assay
  assay completions fish > ~/.config/fish/completions/assay.fish

The packages install these already. For zsh, choose a folder of your fpath.)";

// What only the manual page says.

constexpr const char* k_description =
    R"(assay keeps one tree of a workspace's tests, runs any selection of them, and stores the results.
The workspace is found from the current folder, which is the default selection; -C names another.

Paths, lines and ids add up to a selection, which --grep and --failed narrow. A selection that
matches nothing is never a pass.)";

constexpr const char* k_exit_codes = R"(  0    every selected test passed or was skipped
  1    a test failed or errored, or a gate was breached
  2    nothing could run: bad usage or configuration, or a missing tool
  3    the selection, or a part of it, matched no test
  130  interrupted)";

constexpr const char* k_variables = R"(  ASSAY_STATE_DIR  the state folder, instead of .assay
  CI               unless it is empty, 0 or false, it implies --ci
  NO_COLOR         no colour
  GITHUB_ACTIONS   if it is true, failures also become annotations)";

constexpr const char* k_files = R"(  assay.toml  optional settings, at the top of the workspace
  .assay/     the store of results, and test binaries; git ignores it
  ~/.cache/assay/  build folders, checkouts of other revisions, and downloads)";

constexpr const char* k_further_reading =
    "The whole manual is installed beside this page, in share/doc/assay.";

}  // namespace assay::cli
