about: A package without tests errs the run if it does not build, or if vet refuses it.
needs: [go]
framework: go
steps:
  - write:
      tools/tools.go: "//go:build tools\n\npackage tools\n\nimport _ \"example.com/missing\"\n"
      tagged/a.go: "package tagged\n"
      tagged/a_test.go: "//go:build live\n\npackage tagged\n"
      examples/go.mod: "module example.com/examples\n"
      examples/main.go: "package main\n\nimport _ \"example.com/missing\"\n"
  - assay: run
    native: { command: go test ./..., verdicts: { "go:lib::TestAdd": passed } }
    exit: 1
    prints: "undefined: lib.Sum"
    verdicts: { "go:lib::TestAdd": passed, "go:cmd/app": "errored:build" }
  - { assay: run --coverage, native: go test -cover ./..., exit: 1, summary: { passed: 1, errored: 1 } }
  - { assay: run lib, native: go test ./lib, exit: 0 }
  - { assay: list, exit: 0, prints: cmd/app }
  - edit: { file: cmd/app/main.go, from: lib.Sum, to: lib.Add }
  - { assay: run, native: go test ./..., exit: 0, verdicts: { "go:lib::TestAdd": passed } }
  - { assay: list, exit: 0, omits: [cmd/app, tools] }
  - commit: Sound
  - write: { cmd/app/vet.go: "package main\n\nimport \"fmt\"\n\nfunc init() { fmt.Printf(\"%d\", \"\") }\n" }
  - { assay: run --affected, native: go test ./..., exit: 1, prints: wrong type }
  - { assay: run --since HEAD, exit: 1, prints: wrong type }
  - write: { cmd/app/vet.go: "package main\n", tagged/a.go: "package tagged\n\nvar _ int = \"\"\n" }
  - { assay: run, native: go test ./..., exit: 1, prints: tagged/a.go }
  - write: { tagged/a.go: "package tagged\n", go.work: "go 1.24\n\nuse (\n\t.\n\t./examples\n)\n" }
  - { assay: run, native: go test work, exit: 1, prints: example.com/missing }
