about: A preset that demands tests fails the run without them, even if another project has some.
needs: [cmake, ctest, go]
steps:
  - write:
      tool/go.mod: "module example.com/tool\n"
      tool/a_test.go: "package tool\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {}\n"
  - assay: run
    exit: 1
    prints: [CTest lists no tests]
    native: { command: ctest --preset default, prepare: [cmake --preset default] }
