about: A race outside any test still fails the run when the failure beside it is retried away.
needs: [go, gcc]
env: { CGO_ENABLED: "1", CC: gcc, GOFLAGS: -race }
steps:
  - assay: run --retries 1
    native: { command: go test ., verdicts: null }
    exit: 1
    verdicts: { "go:.::TestOnce": flaky, "go:.": "errored:crash" }
    prints: "WARNING: DATA RACE"
