about: An edit that only moves a function affects the tests that run it.
needs: [go]
framework: go
steps:
  - assay: run --per-test
    exit: 0
  - edit: { file: l.go, from: return 1, to: "_ = 0\n\treturn 1" }
  - assay: run --affected
    native: go test ./...
    exit: 1
