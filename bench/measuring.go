package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// lastNumber reads the number in the group of a pattern's last match.
func lastNumber(pattern string, output []byte) float64 {
	matches := regexp.MustCompile(pattern).FindAllSubmatch(output, -1)
	return must(strconv.ParseFloat(string(matches[len(matches)-1][1]), 64))
}

func (w workplace) writeWork() {
	w.write("go.mod", "module example.com/work\n\ngo 1.22\n")
	w.write("work_test.go", `package work

import (
	"crypto/sha256"
	"strconv"
	"testing"
)

var block = make([]byte, 64<<10)

func BenchmarkDigest(b *testing.B) {
	for range b.N {
		block[0] = sha256.Sum256(block)[0]
	}
}

func FuzzNumbers(f *testing.F) {
	f.Add(int64(7))
	f.Fuzz(func(t *testing.T, n int64) {
		if got, _ := strconv.ParseInt(strconv.FormatInt(n, 10), 10, 64); got != n {
			t.Fatal(got)
		}
	})
}
`)
}

func measuring(w workplace) (assay, peer side) {
	w.writeWork()
	assay = w.assayIn(w.folder, "ns/op", "bench", "--format", "benchstat")
	peer = side{folder: w.folder, proof: "ns/op", arguments: strings.Fields("go test -run ^$ -bench .")}
	assay.figure = func(output []byte) time.Duration {
		return time.Duration(lastNumber(`([\d.]+) ns/op`, output))
	}
	peer.figure = assay.figure
	return assay, peer
}

// Each sample starts without the inputs that earlier ones have found interesting.
func fuzzing(w workplace) (assay, peer side) {
	const budget = 5 * time.Second
	w.writeWork()
	assay = w.assayIn(w.folder, `"passed":1`, "fuzz", "--json", "--for", budget.String())
	peer = side{folder: w.folder, proof: "PASS", arguments: strings.Fields("go test -run ^$ -fuzz . -fuzztime " + budget.String())}
	assay.figure = func(output []byte) time.Duration {
		return budget / time.Duration(lastNumber(`(?:"executions":|execs: )(\d+)`, output))
	}
	assay.before = func() { check(os.RemoveAll(filepath.Join(goVariable("GOCACHE"), "fuzz", "example.com", "work"))) }
	peer.figure, peer.before = assay.figure, assay.before
	return assay, peer
}
