about: An alias runs the suite that it names, at any depth and in any package. The record follows gotest's specification.
needs: [go]
framework: go
steps:
  - assay: run
    exit: 1
    verdicts:
      go:.::TestIntQueueTestSuite::TestMustFail: failed
      go:.::TestTextQueueTestSuite::TestMustFailToo: failed
      go:.::TestPlain: passed
  - { assay: run a_test.go:9, exit: 1, verdicts: { "go:.::TestIntQueueTestSuite::TestMustFail": failed } }
  - edit: { file: contract/contract.go, from: TestMustFail, to: TestRenamed }
  - { assay: run --grep Renamed, exit: 1, verdicts: { "go:.::TestIntQueueTestSuite::TestRenamed": failed } }
  - write:
      a_test.go: |
        package c

        import (
          "testing"
          "testing/quick"
        )

        type OwnTestSuite struct{}
        type same = OwnTestSuite

        func (s *same) TestOnAlias(t *testing.T) {}

        type DefinedTestSuite OwnTestSuite
        type FarTestSuite = quick.Config
        type LoneTestSuite[T any] struct{}

        func (s *LoneTestSuite[T]) TestNever(t *testing.T) {}
  - assay: run
    exit: 1
    verdicts:
      go:.::TestOwnTestSuite::TestOnAlias: passed
      go:.::TestDefinedTestSuite::TestOnAlias: errored:build
      go:.::TestFarTestSuite::methods: errored:build
      go:.::TestLoneTestSuite::TestNever: errored:build
