package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Each test sorts 2,000 numbers, which takes about as long as a test of a small library does.
func wholeRun(script, heading string) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		const files, tests = 20, 50
		w.mochaPackage()
		w.write("package.json", fmt.Sprintf(`{"scripts":{"test":%q}}`, script))
		w.write("lib.js", "exports.sorted = (size, step) =>\n"+
			"  Array.from({ length: size }, (_, n) => (n * step) % size).sort((a, b) => a - b);\n")
		var source strings.Builder
		source.WriteString(heading + "const assert = require('node:assert');\nconst { sorted } = require('../lib');\ndescribe('sorted', () => {\n")
		for index := range tests {
			fmt.Fprintf(&source, "it('sorts %d', () => {\n  assert.equal(sorted(2000, %d)[0], 0);\n});\n", index, 7919+index)
		}
		for file := range files {
			w.subfolder("test").write(fmt.Sprintf("m%d.test.js", file), source.String()+"});\n")
		}
		total := fmt.Sprint(files * tests)
		return w.assayIn(w.folder, total+" passed", "run"),
			side{folder: w.folder, proof: total, arguments: []string{"npm", "test"}}
	}
}

// The peer is the framework's own program, which npm's start would otherwise hide.
func oneTest(script, heading string) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		project := w.subfolder("project")
		peer = project.smallPackage(script, heading, 1)
		// A whole run shows assay the script's steps.
		w.assayIn(project.folder, "1 passed", "run").sample()
		return w.assayIn(project.folder, "1 passed", "run", chosenTestFile), peer
	}
}

const chosenTestFile = "test/m2.test.js"

// smallPackage has up to five files of one test. It gives the framework's own command for the chosen one.
func (w workplace) smallPackage(script, heading string, files int) side {
	w.mochaPackage()
	w.write("package.json", fmt.Sprintf(`{"scripts":{"test":%q}}`, script))
	for file := range files {
		w.subfolder("test").write(fmt.Sprintf("m%d.test.js", (file+2)%5), heading+"it('adds', () => {});\n")
	}
	words := append(strings.Fields(script), chosenTestFile)
	if words[0] != "node" {
		words[0] = filepath.Join(w.folder, "node_modules/.bin", words[0])
	}
	return side{folder: w.folder, proof: "1", arguments: words}
}

// Each side has its own package, and edits one of its five test files.
func saveToVerdict(script, heading string) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		ours, theirs := w.subfolder("ours"), w.subfolder("theirs")
		ours.smallPackage(script, heading, 5)
		peer = theirs.untilLine(`✔|✓|PASS|^ok |1 passed`, theirs.smallPackage(script, heading, 5).arguments...)
		edit := func(w workplace) {
			w.write(chosenTestFile, fmt.Sprintf("%sit('adds', () => { %d; });\n", heading, time.Now().UnixMicro()))
		}
		watching := ours.watch()
		watching.turn()
		// The next spare process starts while a person would be typing.
		think := func() { time.Sleep(1500 * time.Millisecond) }
		think()
		peer.before = func() { edit(theirs) }
		work := func() []byte { edit(ours); return watching.until(`"verdict":"passed"`) }
		return side{work: work, after: func() { watching.turn(); think() }, proof: "adds", end: watching.end}, peer
	}
}
