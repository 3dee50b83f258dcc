about: A focus that is selected skips the suites of every package. The record follows gotest's specification.
needs: [go]
framework: go
steps:
  - assay: run
    env: { CI: "" }
    exit: 0
    verdicts:
      go:a::TestOneTestSuite::TestFirst: passed
      go:a::TestOneTestSuite::TestOther: skipped
      go:b::TestOneTestSuite::TestFirst: skipped
      go:b::TestOneTestSuite::TestOther: skipped
  - { assay: run b, env: { CI: "" }, exit: 0, summary: { passed: 2 } }
  - { assay: run --ci, exit: 1, summary: { passed: 3, failed: 1 } }
