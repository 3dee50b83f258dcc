about: The project's own -run, -skip, -count, -failfast and -timeout are honoured, and no flag is dropped in silence.
needs: [go]
framework: go
steps:
  # go test says nothing of the tests that a flag leaves out.
  - assay: run
    env: { GOFLAGS: -run=Rows/b|Plain }
    native: { command: go test ., verdicts: null }
    exit: 0
    verdicts:
      go:.::TestPlain: passed
      go:.::TestRows: passed
      go:.::TestRows::b: passed
      go:.::TestSecondTime: skipped
      go:.::TestWaits: skipped
  - assay: "run --id go:.::TestRows"
    env: { GOFLAGS: -run=Rows/b|Plain }
    exit: 0
    verdicts: { "go:.::TestRows": passed, "go:.::TestRows::b": passed }
  - { assay: run, env: { GOFLAGS: -skip=Rows/a }, native: go test ., exit: 0, summary: { passed: 4 } }
  - assay: "run --id go:.::TestPlain"
    env: { GOFLAGS: -skip=Plain }
    exit: 1
    verdicts: { "go:.::TestPlain": "errored:not-run" }
  - assay: run
    env: { GOFLAGS: -count=3 -skip=Rows/a }
    native: go test -count=3 .
    exit: 1
    summary: { passed: 3, failed: 1, errored: 0 }
  - { assay: run, env: { GOFLAGS: -failfast }, native: go test ., exit: 1, omits: PASS    example.com/m > TestWaits }
  - write: { assay.toml: "[go]\nflags = ['-timeout', '1s', '-skip', 'Rows']\n" }
  - assay: run
    env: { WAIT: for ever }
    native: { command: go test -timeout 1s -skip Rows ., verdicts: null }
    exit: 1
    verdicts:
      go:.::TestPlain: passed
      go:.::TestRows: skipped
      go:.::TestSecondTime: passed
      go:.::TestWaits: errored:timeout
  - { assay: run, env: { GOFLAGS: -bench=. }, exit: 0, prints: the Go flag -bench has no effect }
  - write: { assay.toml: "[go]\nflags = ['-run=(']\n" }
  - { assay: run, exit: 2, prints: "the pattern '('" }
  - write: { assay.toml: "", own.out: kept }
  - { assay: run, env: { GOFLAGS: -exec=false }, exit: 2, prints: go test -exec }
  - { assay: run --grep Plain, env: { GOFLAGS: -coverprofile=own.out }, exit: 0, keeps: [own.out] }
  - { assay: run --grep Plain, env: { GOFLAGS: -cpuprofile=cpu.out }, exit: 0, absent: [m.test] }
  - exec: test -s cpu.out
