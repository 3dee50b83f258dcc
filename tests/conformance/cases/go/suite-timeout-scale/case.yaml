about: GOTEST_TIMEOUT_SCALE multiplies a suite's limits. The record follows gotest's release notes.
needs: [go]
framework: go
steps:
  - { assay: run, exit: 1, prints: took longer than its Timeout of 200ms }
  - { assay: run, env: { GOTEST_TIMEOUT_SCALE: "100" }, exit: 0 }
