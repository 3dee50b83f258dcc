about: --grep runs the parents that could hold a match, and reports only what matches.
needs: [go]
framework: go
steps:
  - write:
      testdata/other: bad
      live_test.go: |
        package x

        import (
          "os"
          "testing"
        )

        func TestLive(t *testing.T) {
          os.WriteFile("touched", nil, 0o644)
          t.Run(os.Getenv("HOME"), func(t *testing.T) { t.Fail() })
        }
  - assay: [run, --grep, TestFiles login]
    # The parent has no verdict, as a subtest that is not selected has failed it.
    native: { command: go test -run TestFiles/login ., verdicts: null }
    exit: 0
    verdicts: { "go:.::TestFiles::login_basic": passed }
    absent: [touched]
  - write: { testdata/login_expired: bad }
  - assay: [run, --grep, TestFiles login]
    native: go test -run TestFiles/login .
    exit: 1
    verdicts:
      go:.::TestFiles: failed
      go:.::TestFiles::login_basic: passed
      go:.::TestFiles::login_expired: failed
    absent: [touched]
  - { assay: run --grep TestFiles, exit: 1, summary: { passed: 1, failed: 2 }, absent: [touched] }
  - write: { testdata/logout: bad }
  - assay: run --grep logout
    exit: 1
    verdicts: { "go:.::TestFiles": failed, "go:.::TestFiles::logout": failed }
  - { assay: run --grep nowhere, exit: 3 }
  - write:
      helper_test.go: |
        package x

        import "testing"

        func each(t *testing.T)        { t.Run("hidden", (*testing.T).Fail) }
        func TestHelped(t *testing.T)  { each(t) }
        func TestLiteral(t *testing.T) { t.Run("hidden", func(t *testing.T) {}) }
  - { assay: run --grep hidden, native: go test -run /hidden ., exit: 1, summary: { passed: 1, failed: 1 } }
  - write:
      plain_test.go: |
        package x

        import "testing"

        func fail(t *testing.T)        { t.Fail() }
        func prepare(t *testing.T)     { fail(t) }
        func TestNoRows(t *testing.T)  { prepare(t) }
        func TestFarRows(t *testing.T) { each(t) }
  - assay: run --grep hidden
    exit: 1
    summary: { passed: 1, failed: 2 }
    omits: TestNoRows
