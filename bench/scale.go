package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const testsPerPackage = 100

// tenfold compares assay with itself, on a tenth of the work.
func tenfold(size int, prepare func(w workplace, size int) side) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		assay, peer = prepare(w.subfolder("whole"), size), prepare(w.subfolder("tenth"), size/10)
		assay.weighs, peer.weighs = true, true
		return assay, peer
	}
}

func (w workplace) writePackages(packages, tests int) {
	w.write("go.mod", "module example.com/shop\n\ngo 1.22\n")
	var source strings.Builder
	source.WriteString("package p\n\nimport \"testing\"\n")
	for index := range tests {
		fmt.Fprintf(&source, "\nfunc TestTotalOfBasket%d(t *testing.T) {}\n", index)
	}
	for index := range packages {
		w.subfolder(fmt.Sprint("p", index)).write("basket_test.go", source.String())
	}
}

// withResults gives a workspace in which every test has really run. That takes minutes, so all the
// benchmarks of a table share it.
func (w workplace) withResults(packages int) workplace {
	w.folder = w.shared
	w = w.subfolder(fmt.Sprint("results-", packages))
	if _, err := os.Stat(filepath.Join(w.state(), "complete")); err != nil {
		w.writePackages(packages, testsPerPackage)
		w.assayIn(w.folder, fmt.Sprint(packages*testsPerPackage, " passed"), "run", "-q").sample()
		w.write(".assay/complete", "")
	}
	return w
}

func listingFromSource(w workplace, packages int) side {
	w.writePackages(packages, testsPerPackage)
	listing := w.assayIn(w.folder, fmt.Sprintf("p%d/basket_test.go:203", packages-1), "list")
	listing.before = w.forgetState
	return listing
}

func listingOneFile(w workplace, tests int) side {
	w.writePackages(1, tests)
	listing := w.assayIn(w.folder, fmt.Sprint("TestTotalOfBasket", tests-1), "list")
	listing.before = w.forgetState
	return listing
}

func listingResults(w workplace, packages int) side {
	w = w.withResults(packages)
	return w.assayIn(w.folder, fmt.Sprintf("passed  p%d/basket_test.go:203", packages-1), "list")
}

// serving starts a server for each sample, and reads until `awaited` has come so many times.
func (w workplace) serving(follow object, awaited string, times int) side {
	var last *server
	end := func() {
		if last != nil {
			last.end()
			last = nil
		}
	}
	return side{before: end, end: end, worker: func() *os.Process { return last.process.Process }, work: func() []byte {
		last = w.serve()
		_, tree := last.request("assay/follow", follow)
		for left := times - bytes.Count(tree, []byte(awaited)); left > 0; {
			left -= bytes.Count(last.receive(), []byte(awaited))
		}
		return nil
	}}
}

func servingWholeTree(w workplace, packages int) side {
	var projects []string
	for index := range packages {
		projects = append(projects, fmt.Sprint("go:p", index))
	}
	return w.withResults(packages).serving(object{"projects": projects}, `"result":{"verdict":"passed"`, packages*testsPerPackage)
}

// firstLevel waits until each package has been sent with `awaited` in it.
func firstLevel(awaited string) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		const packages = 1000
		assay, peer = w.withResults(packages).serving(object{}, awaited, packages), listingResults(w, packages)
		peer.before = assay.end
		return assay, peer
	}
}

func runningSubtests(w workplace, subtests int) side {
	w.writeSubtests(subtests)
	return w.assayIn(w.folder, fmt.Sprint(subtests, " passed"), "run", "--junit", filepath.Join(w.state(), "junit.xml"))
}

func printing(w workplace, megabytes int) side {
	w.write("go.mod", "module m\n\ngo 1.22\n")
	w.write("m_test.go", fmt.Sprintf(`package m

import (
	"fmt"
	"strings"
	"testing"
)

func TestLoud(t *testing.T) {
	lines := strings.Repeat(strings.Repeat("x", 99)+"\n", 100)
	for range %d {
		fmt.Print(lines)
	}
}
`, 100*megabytes))
	return w.assayIn(w.folder, "1 passed", "run")
}
