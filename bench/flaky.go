package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

func repeating(w workplace) (assay, peer side) {
	const runs = 1000
	w.write("go.mod", "module m\n\ngo 1.24\n")
	w.write("m_test.go", "package m\n\nimport \"testing\"\n\nfunc TestQuick(t *testing.T) {}\n")
	binary := filepath.Join(w.shared, "quick.test")
	side{folder: w.folder, arguments: []string{"go", "test", "-c", "-ldflags=-s -w", "-o", binary}}.sample()
	peer.proof = "PASS"
	peer.work = func() []byte {
		var loops sync.WaitGroup
		outputs := make([][]byte, runtime.NumCPU())
		for loop := range outputs {
			loops.Add(1)
			go func() {
				defer loops.Done()
				for range runs / len(outputs) {
					outputs[loop] = must(exec.Command(binary, "-test.run=^TestQuick$").Output())
				}
			}()
		}
		loops.Wait()
		return outputs[0]
	}
	return w.assayIn(w.folder, fmt.Sprint(runs, " runs"), "run", "--repeat", fmt.Sprint(runs)), peer
}

func hunting(w workplace) (assay, peer side) {
	const tests, culprit = 1000, 617
	var source strings.Builder
	source.WriteString("package m\n\nimport \"testing\"\n\nvar spoiled bool\n")
	for index := range tests - 1 {
		fmt.Fprintf(&source, "func Test%d(t *testing.T) { spoiled = spoiled || %v }\n", index, index == culprit)
	}
	w.write("go.mod", "module m\n\ngo 1.24\n")
	w.write("m_test.go", source.String()+"func TestVictim(t *testing.T) { if spoiled { t.Fail() } }\n")
	blame := fmt.Sprintf(`"culprits":[{"id":"go:.::Test%d"`, culprit)
	assay = w.assayIn(w.folder, blame, "flaky", "--json", "--grep", "Victim")
	assay.fails = true
	assay.count = func(output []byte) int { return int(lastNumber(`"runs":(\d+),"alone"`, output)) }
	return assay, side{}
}
