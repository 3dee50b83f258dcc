about: On a fresh checkout, data that a test reads through another package affects it.
needs: [go, git]
framework: go
steps:
  - commit: first
  - write: { fixtures/testdata/user.txt: bad }
  - assay: run --since HEAD
    native: go test ./...
    exit: 1
