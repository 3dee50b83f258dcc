package main

import (
	"fmt"
	"os"
	"strings"
)

// writeQuickTests gives a package with a function for each test.
func (w workplace) writeQuickTests(tests int) {
	w.write("go.mod", "module m\n\ngo 1.22\n")
	var code, checks strings.Builder
	code.WriteString("package m\n")
	checks.WriteString("package m\n\nimport \"testing\"\n")
	for index := range tests {
		fmt.Fprintf(&code, "\nfunc Add%d(n int) int {\n\treturn n + %[1]d\n}\n", index)
		fmt.Fprintf(&checks, "\nfunc TestAdd%d(t *testing.T) {\n\tif Add%[1]d(0) != %[1]d {\n\t\tt.Fail()\n\t}\n}\n", index)
	}
	w.write("m.go", code.String())
	w.write("m_test.go", checks.String())
}

func quickCoverage(w workplace) (assay, peer side) {
	w.writeQuickTests(1000)
	return w.assayIn(w.folder, "1000 passed", "run", "--coverage"),
		side{folder: w.folder, proof: "100.0%", arguments: strings.Fields("go test -count=1 -cover ./...")}
}

func coverageAfterAnEdit(w workplace) (assay, peer side) {
	assay, peer = quickCoverage(w)
	edits := 0
	assay.before = func() {
		edits++
		w.write("edit_test.go", fmt.Sprintf("package m\n\nvar edit = %q\n", fmt.Sprint(os.Getpid(), edits)))
	}
	peer.before = assay.before
	return assay, peer
}

func firstCoverage(w workplace) (assay, peer side) {
	assay, peer = quickCoverage(w)
	assay.before = w.forgetState
	return assay, peer
}

func recordingEach(w workplace, tests int) side {
	w.writeQuickTests(tests)
	return w.assayIn(w.folder, fmt.Sprintf("100.0%% (%d/%[1]d)", tests), "run", "-q", "--per-test")
}
