about: A verdict is stale once a file that its test opened has changed, and no other edit touches it.
needs: [go]
framework: go
steps:
  - write: { notes.txt: one }
  - assay: run
    exit: 0
  - write: { notes.txt: two }
  - assay: list
    exit: 0
    omits: [(stale)]
  - assay: run --affected
    exit: 0
    prints: [No test is affected]
  - write: { testdata/hello.golden: bye }
  - assay: list
    exit: 0
    prints: [(stale)]
  - assay: run --affected
    native: go test ./...
    exit: 1
