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
  # The tests that run again take longer together than a process may be idle.
  - edit:
      file: b_test.go
      from: "{ isReady = true }"
      to: |
        {
          isReady = true
          for range 3 {
            t.Run("", func(t *testing.T) {
              if end, _ := t.Deadline(); time.Until(end) > time.Minute {
                time.Sleep(3600 * time.Millisecond)
              }
            })
          }
        }
  - { assay: run --timeout 1s --grep First|Second, exit: 0, summary: { passed: 6 } }
  # Go's deadline passes just as assay stops the test.
  - write:
      b_test.go: |
        package m

        import (
          "flag"
          "os"
          "os/signal"
          "syscall"
          "testing"
        )

        func TestMain(m *testing.M) {
          flag.Parse()
          flag.Set("test.timeout", "0")
          m.Run()
        }

        func TestHangs(t *testing.T) {
          stopped := make(chan os.Signal, 1)
          signal.Notify(stopped, syscall.SIGQUIT)
          <-stopped
          go panic("test timed out after 1s")
          select {}
        }
  - { assay: run --timeout 1s --grep Hangs, exit: 1, verdicts: { "go:.::TestHangs": "errored:timeout" } }
