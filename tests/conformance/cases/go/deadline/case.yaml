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
