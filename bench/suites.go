package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The peer builds the harness that assay wrote, which a `go` in front of the real one keeps.
func suiteRerun(w workplace) (assay, peer side) {
	check(os.CopyFS(w.folder, os.DirFS("../examples/go")))
	w.forgetState()
	w.write("cart/basket_test.go", `package cart

import "testing"

type BasketTestSuite struct{ items []int }

func (s *BasketTestSuite) BeforeEach(t *testing.T) { s.items = nil }

func (s *BasketTestSuite) TestStartsEmpty(t *testing.T) {
	if len(s.items) > 0 {
		t.Fail()
	}
}
`)
	check(os.Mkdir(filepath.Join(w.folder, "_bin"), 0o755))
	check(os.WriteFile(filepath.Join(w.folder, "_bin/go"), []byte(`#!/bin/sh
for flag; do case $flag in -overlay=*) cp "$(dirname "${flag#*=}")"/*.go _harness.go ;; esac; done
PATH=${PATH#*:} exec go "$@"
`), 0o755))
	assay = w.assayIn(w.folder, "1 passed", "run", "--id", "go:cart::TestBasketTestSuite::TestStartsEmpty")
	keeping := assay
	keeping.variables = append([]string{"PATH=" + filepath.Join(w.folder, "_bin") + ":" + os.Getenv("PATH")}, assay.variables...)
	keeping.sample()
	w.write("overlay.json", `{"Replace":{"cart/gotest_psuite_test.go":"_harness.go"}}`)
	return assay, side{
		folder:    w.folder,
		proof:     "--- PASS: TestBasketTestSuite/TestStartsEmpty",
		variables: []string{"ASSAY_SUITE=BasketTestSuite"},
		arguments: strings.Fields("go test -count=1 -v -overlay overlay.json -run ^TestBasketTestSuite$/^TestStartsEmpty$ ./cart"),
	}
}

// The same 5,000 tests with a subtest each, as methods and as functions.
func suiteList(w workplace) (assay, peer side) {
	list := func(name, heading string) side {
		check(os.Mkdir(filepath.Join(w.folder, name), 0o755))
		w.write(name+"/go.mod", "module m\n")
		for file := range 250 {
			source := fmt.Sprintf("package m\n\nimport \"testing\"\n\ntype S%dTestSuite struct{}\n", file)
			for test := range 20 {
				source += fmt.Sprintf("\n"+heading+"(t *testing.T) {\n\tt.Run(\"row\", func(t *testing.T) {\n\t\tt.Log(1)\n\t})\n}\n", file, test)
			}
			check(os.MkdirAll(filepath.Join(w.folder, name, fmt.Sprint("p", file/5)), 0o755))
			w.write(fmt.Sprintf("%s/p%d/f%d_test.go", name, file/5, file), source)
		}
		listing := w.assayIn(filepath.Join(w.folder, name), "Case19", "list")
		listing.before = w.forgetState
		return listing
	}
	return list("suites", "func (s *S%dTestSuite) TestCase%d"), list("plain", "func TestS%dCase%d")
}
