package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A watch is `assay watch --json`.
type watch struct {
	process *exec.Cmd
	output  *bufio.Reader
}

func (w workplace) watch(variables ...string) watch {
	process := exec.Command(w.assay, "watch", "--json")
	process.Dir = w.folder
	process.Env = append(process.Environ(), variables...)
	output := bufio.NewReader(must(process.StdoutPipe()))
	check(process.Start())
	return watch{process, output}
}

// turn gives all that it prints until it waits for the next change.
func (w watch) turn() []byte { return w.until(`"state":"waiting"`) }

func (w watch) until(text string) (printed []byte) {
	for line := []byte{}; !bytes.Contains(line, []byte(text)); {
		line = must(w.output.ReadBytes('\n'))
		printed = append(printed, line...)
	}
	return printed
}

func (w watch) processorTime() (sum time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", w.process.Process.Pid))) {
		sum += time.Duration(must(strconv.Atoi(strings.Fields(string(must(os.ReadFile(file))))[0])))
	}
	return sum
}

func (w watch) end() {
	check(w.process.Process.Signal(os.Interrupt))
	must(io.Copy(io.Discard, w.output))
	must(w.process.Process.Wait())
}

// copyCompress makes a module of compress/flate, whose suite is slow, and of its two importers.
func (w workplace) copyCompress() {
	for _, name := range strings.Fields("compress/flate compress/gzip compress/zlib compress/testdata testdata") {
		check(os.CopyFS(filepath.Join(w.folder, name), os.DirFS(filepath.Join(goSource(), name))))
	}
	// It walks all of GOROOT.
	check(os.Remove(filepath.Join(w.folder, "compress/gzip/issue14937_test.go")))
	w.write("go.mod", "module m\n\ngo 1.24\n")
	check(os.MkdirAll(filepath.Join(w.folder, "internal/testenv"), 0o755))
	w.write("internal/testenv/testenv.go", "package testenv\n\nfunc Builder() string { return \"\" }\n")
	imports := regexp.MustCompile(`"(compress/\w+|internal/testenv)"\n`)
	for _, file := range must(filepath.Glob(filepath.Join(w.folder, "compress/*/*.go"))) {
		check(os.WriteFile(file, imports.ReplaceAll(must(os.ReadFile(file)), []byte("\"m/$1\"\n")), 0o644))
	}
}

// editor gives a function that edits another of flate's functions at each call, in a seeded order.
func (w workplace) editor() func() {
	var places [][2]string
	for _, file := range must(filepath.Glob(filepath.Join(w.folder, "compress/flate/*.go"))) {
		for _, heading := range regexp.MustCompile(`\nfunc .*\{\n`).FindAllString(string(must(os.ReadFile(file))), -1) {
			if !strings.HasSuffix(file, "_test.go") {
				places = append(places, [2]string{file, heading})
			}
		}
	}
	order := rand.New(rand.NewSource(1)).Perm(len(places))
	return func() {
		file, heading := places[order[0]][0], places[order[0]][1]
		order = order[1:]
		text := strings.Replace(string(must(os.ReadFile(file))), heading, fmt.Sprintln(heading, "_ =", os.Getpid()), 1)
		check(os.WriteFile(file, []byte(text), 0o644))
	}
}

// A `go` in front of the real one tells when it is started.
func saveToBuild(w workplace) (assay, peer side) {
	w.copyCompress()
	check(os.Mkdir(filepath.Join(w.folder, ".bin"), 0o755))
	pipe := filepath.Join(w.folder, ".bin/started")
	check(syscall.Mkfifo(pipe, 0o600))
	started := must(os.OpenFile(pipe, os.O_RDWR, 0))
	check(os.WriteFile(filepath.Join(w.folder, ".bin/go"), []byte(`#!/bin/sh
case $1 in test) echo >"${0%/go}/started" ;; esac
PATH=${PATH#*:} exec go "$@"
`), 0o755))
	watching := w.watch("PATH="+filepath.Dir(pipe)+":"+os.Getenv("PATH"), "GOFLAGS=-short")
	edit := w.editor()
	awaitBuild := func() []byte {
		must(started.Read(make([]byte, 4096)))
		return nil
	}
	settle := func() {
		watching.turn()
		must(started.WriteString("\n"))
		awaitBuild()
	}
	return side{
		before: settle,
		work:   func() []byte { edit(); return awaitBuild() },
		note: func() string {
			settle()
			time.Sleep(time.Second)
			before := watching.processorTime()
			time.Sleep(10 * time.Second)
			return timeText((watching.processorTime() - before).Seconds()) + " of processor time in 10 idle seconds"
		},
		end: watching.end,
	}, side{}
}

func functionEdits(w workplace) (assay, peer side) {
	theirs := w.subfolder("theirs")
	w = w.subfolder("ours")
	w.copyCompress()
	theirs.copyCompress()
	topLevel := func(output []byte) int {
		return len(regexp.MustCompile(`"type":"result","id":"go:[^:]+::\w+"`).FindAll(output, -1))
	}
	recorded, _, err := w.assayIn(w.folder, "", "run", "--per-test", "--json").run()
	check(err)
	all := topLevel(recorded)
	watching := w.watch()
	watching.turn()
	edit := w.editor()
	var shares []int
	var lastVerdict time.Duration
	assay = side{
		work: func() []byte {
			start := time.Now()
			edit()
			// After the last verdict, the watch goes on to record what each test reaches now.
			var output []byte
			for line := []byte{}; !bytes.Contains(line, []byte(`"state":"waiting"`)); output = append(output, line...) {
				if line = watching.until("\n"); bytes.Contains(line, []byte(`"type":"result"`)) {
					lastVerdict = time.Since(start)
				}
			}
			shares = append(shares, 100*topLevel(output)/all)
			return output
		},
		figure: func([]byte) time.Duration { return lastVerdict },
		proof:  `"failed":0,"errored":0`,
		note: func() string {
			slices.Sort(shares)
			return fmt.Sprintf("%d%% of %d tests at the median, %d%% to %d%% in all", shares[len(shares)/2], all, shares[0], shares[len(shares)-1])
		},
		end: watching.end,
	}
	return assay, side{folder: theirs.folder, before: theirs.editor(), proof: "ok", arguments: strings.Fields("go test -count=1 ./...")}
}

// Each edit makes `Reset` do nothing, which tests of all three packages notice.
func firstFailure(w workplace) (assay, peer side) {
	ours, theirs := w.subfolder("ours"), w.subfolder("theirs")
	const file, call = "compress/flate/deflate.go", "func (w *Writer) Reset(dst io.Writer) {\n"
	ours.copyCompress()
	theirs.copyCompress()
	source := string(must(os.ReadFile(filepath.Join(ours.folder, file))))
	edit := func(w workplace) {
		w.write(file, strings.Replace(source, call, fmt.Sprintf("%sif %d > 0 {\nreturn\n}\n", call, time.Now().UnixMicro()), 1))
	}
	ours.assayIn(ours.folder, "0 failed", "run").sample()
	assay = ours.untilLine(`"verdict":"(failed|errored)"`, w.assay, "run", "--json")
	peer = theirs.untilLine("FAIL", "go", "test", "./...")
	assay.before, peer.before = func() { edit(ours) }, func() { edit(theirs) }
	return assay, peer
}

// untilLine times a command until it prints a line that matches, and then ends it.
func (w workplace) untilLine(pattern string, words ...string) side {
	var end func()
	work := func() []byte {
		command := exec.Command(words[0], words[1:]...)
		command.Dir = w.folder
		lines := bufio.NewScanner(must(command.StdoutPipe()))
		lines.Buffer(nil, 1<<26)
		command.Stderr = command.Stdout
		end = startGroup(command)
		return []byte(awaitLine(lines, pattern)[0])
	}
	return side{work: work, after: func() { end() }}
}

func recording(w workplace) (assay, peer side) {
	w.copyCompress()
	assay = w.assayIn(w.folder, "Total", "run", "--per-test")
	assay.before = w.forgetState
	return assay, side{folder: w.folder, proof: "coverage:", arguments: strings.Fields("go test -count=1 -cover ./...")}
}
