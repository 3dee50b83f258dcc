about: A data race is never retried into a pass, as the detector reports each race only once.
needs: [go, gcc]
framework: go
env: { CGO_ENABLED: "1", CC: gcc, GOFLAGS: -race }
steps:
  - assay: run --retries 1 --junit r.xml
    native: go test .
    exit: 1
    verdicts: { "go:.::TestReader": failed, "go:.::TestWriter": passed }
    prints: "WARNING: DATA RACE"
    files: { r.xml: { has: "WARNING: DATA RACE" } }
  - { assay: run --retries 1, exit: 1, prints: "WARNING: DATA RACE", omits: FLAKY }
