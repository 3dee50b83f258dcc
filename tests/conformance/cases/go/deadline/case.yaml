about: t.Deadline tells the limit that will end the test.
needs: [go]
framework: go
steps:
  - { assay: run, env: { LIMIT: 10m }, native: go test ., exit: 0 }
  - { assay: run, env: { LIMIT: 1h, GOFLAGS: -timeout=1h }, native: go test ., exit: 0 }
  - { assay: run --timeout 2m, env: { LIMIT: 2m }, exit: 0 }
  - write:
      b_test.go: |
        package m

        import "testing"

        func TestHangs(t *testing.T) { select {} }
        func TestLater(t *testing.T) {}
  - assay: run --timeout 1s
    env: { LIMIT: 1s }
    exit: 1
    verdicts: { "go:.::TestDeadline": passed, "go:.::TestHangs": "errored:timeout", "go:.::TestLater": passed }
  # Neither is too slow, and the second needs the first.
  - write:
      b_test.go: |
        package m

        import (
          "testing"
          "time"
        )

        var isReady bool

        func TestFirst(t *testing.T) { isReady = true }

        func TestSecond(t *testing.T) {
          for range 3 {
            t.Run("", func(t *testing.T) { time.Sleep(400 * time.Millisecond) })
          }
          if !isReady {
            t.Fail()
          }
        }
  - { assay: run --timeout 1s --grep First|Second, exit: 0, summary: { passed: 4 } }
