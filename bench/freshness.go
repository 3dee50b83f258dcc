package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func (w workplace) mochaPackage() {
	check(os.Symlink(must(filepath.Abs("../node_modules")), filepath.Join(w.folder, "node_modules")))
	w.write("package.json", `{"scripts":{"test":"mocha"}}`)
	w.write(".gitignore", "node_modules\ndb\n")
}

func (w workplace) commit() {
	for _, command := range []string{"init -q", "add .", "-c user.name=bench -c user.email=bench@example.com commit -qm first"} {
		side{folder: w.folder, arguments: append([]string{"git"}, strings.Fields(command)...)}.sample()
	}
}

func sinceAnEdit(w workplace, files int) side {
	w.mochaPackage()
	sources, tests := w.subfolder("lib"), w.subfolder("test")
	for index := range files {
		sources.write(fmt.Sprintf("m%d.js", index), "exports.f = () => 1;\n")
		tests.write(fmt.Sprintf("m%d.test.js", index), fmt.Sprintf("const m = require('../lib/m%d');\n", index)+
			"it('a', () => m.f());\nit('b', () => m.f());\nit('c', () => m.f());\n")
	}
	w.commit()
	sources.write("m1.js", "exports.f = () => 2;\n")
	run := w.assayIn(w.folder, "3 passed", "run", "--since", "HEAD")
	run.before = w.forgetState
	return run
}

func besideIgnoredFiles(w workplace) (assay, peer side) {
	run := func(w workplace, folders int) side {
		w.mochaPackage()
		w.subfolder("test").write("a.test.js", "it('a', () => {});\n")
		for folder := range folders {
			rows := w.subfolder(fmt.Sprint("db/", folder))
			for file := range 100 {
				rows.write(fmt.Sprint(file, ".json"), "{}")
			}
		}
		each := w.assayIn(w.folder, "1 passed", "run")
		each.before = w.forgetState
		return each
	}
	return run(w.subfolder("beside"), 2000), run(w.subfolder("alone"), 0)
}

func crashing(w workplace, tests int) side {
	w.write("go.mod", "module m\n\ngo 1.22\n")
	var source strings.Builder
	source.WriteString("package m\n\nimport \"testing\"\n")
	for index := range tests {
		fmt.Fprintf(&source, "\nfunc TestCrash%d(t *testing.T) { panic(%d) }\n", index, index)
	}
	w.write("m_test.go", source.String())
	run := w.assayIn(w.folder, fmt.Sprint(tests, " errored"), "run", "-q")
	run.fails = true
	return run
}

func affectedByNothing(w workplace) (assay, peer side) {
	check(os.CopyFS(w.folder, os.DirFS("../examples/go")))
	w.forgetState()
	edits := 0
	edit := func() {
		edits++
		w.write("cart/notes.txt", fmt.Sprint(edits))
	}
	edit()
	w.assayIn(w.folder, "passed", "run").sample()
	assay = w.assayIn(w.folder, "No test is affected", "run", "--affected")
	assay.before = edit
	return assay, side{folder: w.folder, proof: "ok", arguments: strings.Fields("go test ./...")}
}
