package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const frame = 16 * time.Millisecond

// What ten times the work may cost.
var (
	linear  = target{ratio: 12, memory: memoryTarget{ratio: 12}}
	bounded = target{ratio: 12, memory: memoryTarget{ratio: 12, bytes: 200e6}}
)

var benchmarks = []benchmark{
	{"rerun", "Rerun one unchanged Go test", "`go test -count=1 -run`", 31, target{ratio: 0.1}, rerun},
	{"edit", "Run one Go test after an edit to it", "`go test -count=1 -run`", 15, target{ratio: 1 / 1.4}, edit},
	{"edit-package", "The same, after an edit to its package", "`go test -count=1 -run`", 15, target{ratio: 1 / 1.4}, editPackage},
	{"list", "List Go's `src`, no stored state", "parallel `go/parser`", 11, target{ratio: 3}, coldList},
	{"relist", "List Go's `src`, with stored state", "parallel `go/parser`", 11, target{ratio: 0.25}, warmList},
	{"packages", "Ten standard packages, binaries not yet built", "`go test -count=1 -json`", 11, target{ratio: 1.02}, packages},
	{"gotestsum-rerun", "Rerun one unchanged Go test", "`gotestsum`", 15, target{ratio: 0.1}, byGotestsum(rerun)},
	{"gotestsum-packages", "Ten standard packages, binaries not yet built", "`gotestsum`", 7, target{ratio: 1.05}, byGotestsum(packages)},
	{"gotestsum-junit", "16,000 subtests, with a JUnit report", "`gotestsum --junitfile`", 5, target{}, junitReports},
	{"shards", "Ten standard packages in 2, 3, 4 or 8 shards: the longest", "the best possible split", 1, target{ratio: 1.1}, shardBalance},
	{"suite", "Rerun one unchanged suite method", "`go test -count=1 -run`, on the same harness", 31, target{ratio: 0.1}, suiteRerun},
	{"suite-list", "List 5,000 suite methods, no stored state", "listing them as functions", 21, target{ratio: 1}, suiteList},
	{"save", "Save to the start of the rebuild, under `watch`", "", 21, target{most: 50 * time.Millisecond}, saveToBuild},
	{"affected", "Edit one function of `compress/flate`: save to last verdict", "`go test` of it and its importers", 7, target{}, functionEdits},
	{"first-failure", "Break one function of `compress/flate`: a run, to its first failure", "`go test` of it and its importers, to its first", 7, target{}, firstFailure},
	{"per-test", "Record coverage per test, in those three packages", "`go test -cover`", 3, target{ratio: 3}, recording},
	{"coverage", "1,000 quick Go tests with coverage, unchanged", "`go test -count=1 -cover`", 11, target{ratio: 1.15}, quickCoverage},
	{"coverage-edit", "The same, after an edit", "`go test -count=1 -cover`", 11, target{ratio: 1.15}, coverageAfterAnEdit},
	{"coverage-first", "The same, with no stored state but Go's build cache", "`go test -count=1 -cover`", 11, target{ratio: 1.15}, firstCoverage},
	{"repeat", "`--repeat 1000` of a quick Go test", "loops over the bare binary, one for each processor", 7, target{ratio: 1 / 0.9}, repeating},
	{"culprit", "`assay flaky`, with one culprit among 1,000 quick Go tests", "", 5, target{runs: 25}, hunting},
	{"measure", "The time that a Go benchmark reports", "`go test -bench`", 11, target{agrees: true}, measuring},
	{"fuzz", "The time of one execution, in 5 s of fuzzing", "`go test -fuzz`", 11, target{ratio: 1 / 0.95}, fuzzing},
	{"gtest", "2,000 discovered GoogleTest cases, each in a fresh process", "`ctest`, with the same `-j`", 3, target{ratio: 1.0 / 3}, googleTest},
	{"cmake-edit", "One test, after an edit to a library that ten programs use", "`cmake --build`, then `ctest -R`", 5, target{ratio: 0.5}, cmakeEdit},
	{"xunit", "Rerun one unchanged xUnit test", "`dotnet test --filter`", 5, target{ratio: 1.0 / 3}, xunitRerun},
	{"xunit-warm", "The same, under `watch` or in the editor", "`dotnet test --filter`", 7, target{ratio: 1.0 / 5}, xunitWarm},
	{"xunit-edit", "Run it after an edit to it", "`dotnet test --filter`", 5, target{ratio: 1.0 / 3}, xunitEdit},
	{"xunit-library", "Run it after an edit to its library", "`dotnet test --filter`", 5, target{ratio: 1.0 / 3}, xunitLibraryEdit},
	{"xunit-many", "5,000 quick xUnit tests, already built", "`dotnet test --no-build`", 3, target{ratio: 1.1}, xunitMany},
	{"solution", "List a solution of 2,000 tests, no stored state", "`dotnet test --list-tests`", 3, target{ratio: 1.0 / 50}, solutionList},
	{"mocha", "A whole run of 1,000 Mocha tests in 20 files", "`npm test`", 11, target{ratio: 1.1}, wholeRun("mocha", "")},
	{"jest", "The same for Jest", "`npm test`", 5, target{ratio: 1.1}, wholeRun("jest", "")},
	{"vitest", "The same for Vitest", "`npm test`", 5, target{ratio: 1.1}, wholeRun("vitest run --globals", "")},
	{"node-test", "The same for node:test", "`npm test`", 5, target{ratio: 1.1}, wholeRun("node --test", "const { describe, it } = require('node:test');\n")},
	{"mocha-one", "One Mocha test", "`mocha`", 21, target{ratio: 1.15}, oneTest("mocha", "")},
	{"jest-one", "One Jest test", "`jest`", 11, target{ratio: 1.15}, oneTest("jest", "")},
	{"vitest-one", "One Vitest file", "`vitest run`", 11, target{ratio: 1.05}, oneTest("vitest run --globals", "")},
	{"node-one", "One node:test test", "`node --test`", 21, target{ratio: 1.15}, oneTest("node --test", "const { it } = require('node:test');\n")},
	{"mocha-save", "Save a Mocha test to its verdict, under `watch`", "`mocha`", 9, target{ratio: 1.0 / 3}, saveToVerdict("mocha", "")},
	{"jest-save", "The same for Jest", "`jest`", 9, target{ratio: 1.0 / 3}, saveToVerdict("jest", "")},
	{"vitest-save", "The same for Vitest", "`vitest run`", 9, target{ratio: 1.0 / 3}, saveToVerdict("vitest run --globals", "")},
	{"node-save", "The same for node:test", "`node --test`", 9, target{ratio: 1.0 / 3}, saveToVerdict("node --test", "const { it } = require('node:test');\n")},
	{"warm", "Rerun one test in the same Extension Host, with `reuse_host`", "a bare launch of the host", 3, target{ratio: 1.0 / 20}, warmHost},
	{"spare", "Run it after an edit to the extension, under `watch` or in the editor", "a bare launch of the host", 3, target{ratio: 1.0 / 25}, spareHost},
	{"cold", "Run it from cold", "a bare launch of the host", 7, target{ratio: 1.1}, coldHost},
	{"smoke", "Smoke the example extension, 500 calls", "`node -e 0`", 41, target{ratio: 2}, smoking},
	{"reload", "Rebuilt bundle to new code active, in `dev`", "", 41, target{most: 100 * time.Millisecond}, reloading},
	{"typing-go", "From a keystroke to updated Run buttons, 500 Go tests", "opening the file afresh", 401, target{ratio: 0.5, most: frame}, typingGo},
	{"typing-ts", "The same in TypeScript", "opening the file afresh", 401, target{ratio: 0.5, most: frame}, typingTypeScript},
	{"start", "Server start to the first level of 100,000 stored tests", "`assay list`", 11, target{most: 300 * time.Millisecond}, firstLevel(`"label"`)},
	{"verdicts", "The same, to its verdicts", "`assay list`", 5, target{}, firstLevel(`"verdict"`)},
	{"subtests", "16,000 subtests in the editor", "`assay run`", 5, target{ratio: 1.2, plus: 2 * time.Second}, subtests},
	{"scale-list", "List 100,000 tests in 1,000 packages, no stored state", "a tenth of them", 7, bounded, tenfold(1000, listingFromSource)},
	{"scale-results", "The same, each with a stored result", "a tenth of them", 7, bounded, tenfold(1000, listingResults)},
	{"scale-serve", "Server start, until all of that tree is sent", "a tenth of it", 7, bounded, tenfold(1000, servingWholeTree)},
	{"scale-file", "List 100,000 tests in one file, no stored state", "a tenth of them", 7, linear, tenfold(100_000, listingOneFile)},
	{"scale-run", "Run 100,000 subtests, with a JUnit report", "a tenth of them", 3, linear, tenfold(100_000, runningSubtests)},
	{"scale-since", "`--since` after one edit, among 10,000 JavaScript test files", "a tenth of them", 3, target{ratio: 12}, tenfold(10_000, sinceAnEdit)},
	{"scale-per-test", "Record 1,000 Go tests one by one, each with its own function", "a tenth of them", 3, target{ratio: 12}, tenfold(1000, recordingEach)},
	{"scale-crashes", "Run 1,000 Go tests that each crash", "a tenth of them", 3, target{ratio: 12}, tenfold(1000, crashing)},
	{"ignored", "Run one Mocha test beside 200,000 ignored files, no stored state", "the same without them", 15, target{ratio: 1.1}, besideIgnoredFiles},
	{"unaffected", "`--affected` after an edit to a file that no test opened: it runs nothing", "`go test ./...`, from its cache", 15, target{}, affectedByNothing},
	{"scale-output", "Run a test that prints 200 MB", "a tenth of that", 5, linear, tenfold(200, printing)},
}

// A workplace is an empty folder for one benchmark.
type workplace struct {
	assay, folder string
	// shared lasts for the whole table.
	shared string
}

func (w workplace) subfolder(name string) workplace {
	w.folder = filepath.Join(w.folder, name)
	check(os.MkdirAll(w.folder, 0o755))
	return w
}

func (w workplace) state() string { return filepath.Join(w.folder, ".assay") }

func (w workplace) forgetState() { check(os.RemoveAll(w.state())) }

func (w workplace) write(name, text string) {
	check(os.WriteFile(filepath.Join(w.folder, name), []byte(text), 0o644))
}

func (w workplace) assayIn(folder, proof string, arguments ...string) side {
	return side{
		folder:    folder,
		arguments: append([]string{w.assay}, arguments...),
		variables: []string{"ASSAY_STATE_DIR=" + w.state()},
		proof:     proof,
	}
}

func goVariable(name string) string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
}

func goSource() string { return filepath.Join(goVariable("GOROOT"), "src") }

func rerun(w workplace) (assay, peer side) {
	check(os.CopyFS(w.folder, os.DirFS("../examples/go")))
	w.forgetState()
	return w.assayIn(w.folder, "3 passed", "run", "cart/cart_test.go:9"),
		side{folder: w.folder, proof: "ok", arguments: strings.Fields("go test -count=1 -run ^TestTotal$ ./cart")}
}

// editing gives a function that appends a new number to a text in a file, at each call.
func (w workplace) editing(file, text string) func() {
	source := string(must(os.ReadFile(filepath.Join(w.folder, file))))
	if !strings.Contains(source, text) {
		log.Fatalf("%s does not have %q", file, text)
	}
	return func() { w.write(file, strings.Replace(source, text, fmt.Sprint(text, time.Now().UnixMicro()), 1)) }
}

func edit(w workplace) (assay, peer side) {
	assay, peer = rerun(w)
	assay.before = w.editing("cart/cart_test.go", "got %v")
	peer.before = assay.before
	return assay, peer
}

func editPackage(w workplace) (assay, peer side) {
	assay, peer = rerun(w)
	w.write("cart/label.go", "package cart\n\nfunc Label() string { return \"cart\" }\n")
	assay.before = w.editing("cart/label.go", "\"cart")
	peer.before = assay.before
	return assay, peer
}

func warmList(w workplace) (assay, peer side) {
	parser := filepath.Join(w.folder, "goparser")
	side{arguments: []string{"go", "build", "-o", parser, "./goparser"}}.sample()
	return w.assayIn(goSource(), "TestClone", "list", "--json"),
		side{arguments: []string{parser, goSource()}, proof: "TestClone"}
}

func coldList(w workplace) (assay, peer side) {
	assay, peer = warmList(w)
	assay.before = w.forgetState
	return assay, peer
}

// Both sides have a warm Go build cache, and both link and run every test binary.
func packages(w workplace) (assay, peer side) {
	nine := strings.Fields("strings bytes strconv bufio container/list encoding/hex unicode/utf8 errors text/scanner")
	// As a folder, `path` would take path/filepath with it.
	files := must(filepath.Glob(filepath.Join(goSource(), "path", "*_test.go")))
	assay = w.assayIn(goSource(), ", 0 failed", slices.Concat([]string{"run"}, nine, files)...)
	assay.before = w.forgetState
	return assay, side{folder: goSource(), proof: "ok", arguments: append(strings.Fields("go test -count=1 -json path"), nine...)}
}

// byGotestsum hands the peer's `go test` to gotestsum, which also has a result for each test.
func byGotestsum(prepare func(workplace) (assay, peer side)) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		assay, peer = prepare(w)
		peer.arguments, peer.proof = append([]string{"gotestsum", "--"}, peer.arguments[2:]...), "DONE"
		return assay, peer
	}
}

func junitReports(w workplace) (assay, peer side) {
	return runningSubtests(w, 16000),
		side{folder: w.folder, proof: "DONE 16001 tests", arguments: strings.Fields("gotestsum --junitfile junit.xml -- -count=1 .")}
}
