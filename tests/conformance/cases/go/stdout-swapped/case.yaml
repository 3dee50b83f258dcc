about: Where the package's code hides Go's reports, the exit code decides.
needs: [go]
framework: go
steps:
  - assay: run
    native: { command: go test ., verdicts: null }
    exit: 0
    verdicts: { "go:.::TestOne": passed, "go:.::TestTwo": passed }
  - edit: { file: x_test.go, from: "TestTwo(t *testing.T) {}", to: "TestTwo(t *testing.T) { t.Fail() }" }
  - assay: run
    native: { command: go test ., verdicts: null }
    exit: 1
    verdicts: { "go:.::TestOne": passed, "go:.::TestTwo": failed }
  - edit: { file: x_test.go, from: t.Fail(), to: "panic(1)" }
  - assay: run
    native: { command: go test ., verdicts: null }
    exit: 1
    verdicts: { "go:.::TestOne": passed, "go:.::TestTwo": "errored:crash" }
  - write:
      x_test.go: |
        package x

        import (
          "os"
          "testing"
        )

        func TestSwaps(t *testing.T) { os.Stdout, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0) }
        func TestSkips(t *testing.T) { t.Skip() }
  - assay: run
    native: go test .
    exit: 0
    verdicts: { "go:.::TestSwaps": passed, "go:.::TestSkips": skipped }
