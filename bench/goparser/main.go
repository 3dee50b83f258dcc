// Command goparser lists the tests below a folder with go/parser, on all processors, as
// "file:line Name". It is the peer for the speed of `assay list`, and the oracle for its result.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

func isTest(name string) bool {
	for _, prefix := range []string{"Test", "Benchmark", "Fuzz"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			first, _ := utf8.DecodeRuneInString(rest)
			return !unicode.IsLower(first) && name != "TestMain"
		}
	}
	return false
}

func list(path string) string {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		log.Fatal(err)
	}
	hasOutput := map[string]bool{}
	for _, example := range doc.Examples(file) {
		hasOutput["Example"+example.Name] = example.Output != "" || example.EmptyOutput
	}
	var lines strings.Builder
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if ok && function.Recv == nil && (isTest(function.Name.Name) || hasOutput[function.Name.Name]) {
			line := files.PositionFor(function.Pos(), false).Line
			fmt.Fprintf(&lines, "%s:%d %s\n", path, line, function.Name.Name)
		}
	}
	return lines.String()
}

func findTestFiles(paths chan<- string) error {
	defer close(paths)
	return filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		hidden := path != "." && (name[0] == '.' || name[0] == '_')
		if entry.IsDir() && (hidden || name == "testdata" || name == "vendor") {
			return filepath.SkipDir
		}
		if !hidden && strings.HasSuffix(name, "_test.go") {
			paths <- path
		}
		return nil
	})
}

func main() {
	if len(os.Args) != 2 || os.Chdir(os.Args[1]) != nil {
		log.Fatal("usage: goparser FOLDER")
	}
	paths := make(chan string, 256)
	out := bufio.NewWriter(os.Stdout)
	var writing sync.Mutex
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for path := range paths {
				lines := list(path)
				writing.Lock()
				out.WriteString(lines)
				writing.Unlock()
			}
		}()
	}
	if err := findTestFiles(paths); err != nil {
		log.Fatal(err)
	}
	workers.Wait()
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
