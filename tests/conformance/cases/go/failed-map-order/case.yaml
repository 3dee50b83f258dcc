about: A numbered subtest is rerun through its parent, as its number can belong to another row next time.
needs: [go]
framework: go
steps:
  - { assay: run, native: go test ., exit: 1, prints: "--id go:.::TestRows\n" }
  - { assay: run --failed, native: go test -run TestRows ., exit: 1, summary: { passed: 3, failed: 1 } }
  - { assay: run --failed, exit: 1, summary: { passed: 3, failed: 1 } }
  - { assay: run --retries 3, exit: 1 }
  - edit: { file: x_test.go, from: "4: 9", to: "4: 8" }
  - { assay: run --failed, native: go test -run TestRows ., exit: 0, summary: { passed: 4 } }
