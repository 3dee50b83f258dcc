about: A suite that has tests or hooks from an embedded type is refused by name. The record follows gotest's specification.
needs: [go]
framework: go
steps:
  - assay: run
    exit: 1
    prints: CartTestSuite embeds base
    verdicts:
      go:.::TestCartTestSuite::TestOwn: errored:build
      go:.::TestCartTestSuite::TestInherited: errored:build
  - write:
      hooks/hooks.go: |
        package hooks

        import "testing"

        type Base struct{}

        func (b *Base) BeforeEach(t *testing.T) { t.Fatal("the hook of the base ran") }
      a_test.go: |
        package c

        import (
          "sync"
          "testing"

          "example.com/c/hooks"
        )

        type CartTestSuite struct{ hooks.Base }
        type PlainTestSuite struct{ sync.Mutex }

        func (s *CartTestSuite) TestOwn(t *testing.T)  {}
        func (s *PlainTestSuite) TestOwn(t *testing.T) {}
  - assay: run
    exit: 1
    prints: has BeforeEach from an embedded type
    verdicts:
      go:.::TestCartTestSuite: errored:crash
      go:.::TestCartTestSuite::TestOwn: errored:not-run
      go:.::TestPlainTestSuite::TestOwn: passed
