about: A method such as Testdata is no test. The record follows gotest's specification.
needs: [go]
framework: go
steps:
  - { assay: run, exit: 0, verdicts: { "go:.::TestFileTestSuite::TestPath": passed } }
