package main

import (
	"fmt"
	"path/filepath"
	"strings"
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
		const file = "test/m.test.js"
		w.mochaPackage()
		w.write("package.json", fmt.Sprintf(`{"scripts":{"test":%q}}`, script))
		w.subfolder("test").write("m.test.js", heading+"it('adds', () => {});\n")
		// A whole run shows assay the script's steps.
		w.assayIn(w.folder, "1 passed", "run").sample()
		words := append(strings.Fields(script), file)
		if words[0] != "node" {
			words[0] = filepath.Join(w.folder, "node_modules/.bin", words[0])
		}
		return w.assayIn(w.folder, "1 passed", "run", file), side{folder: w.folder, proof: "1", arguments: words}
	}
}
