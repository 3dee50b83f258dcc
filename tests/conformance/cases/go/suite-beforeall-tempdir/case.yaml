about: What BeforeAll takes lasts until AfterAll has returned. The record follows gotest's release notes.
needs: [go]
framework: go
steps:
  - { assay: run, exit: 0, verdicts: { "go:.::TestStoreTestSuite::TestReads": passed } }
