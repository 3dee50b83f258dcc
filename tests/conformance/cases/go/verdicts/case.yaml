about: Passes, failures, skips and subtests, in two packages.
needs: [go]
framework: go
steps:
  - assay: run
    native: go test ./...
    exit: 1
    verdicts:
      go:.::TestA: passed
      go:rows::TestRows: failed
      go:rows::TestRows::a_row: passed
      go:rows::TestRows::a_row#01: failed
      go:rows::TestSkips: skipped
