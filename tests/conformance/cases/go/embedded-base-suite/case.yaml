about: A struct that ordinary code embeds or builds is no suite, whatever its name.
needs: [go]
framework: go
steps:
  - write:
      other_test.go: |
        package s

        import "testing"

        type VarTestSuite struct{ ready bool }
        type RowTestSuite struct{ ready bool }
        type LocalTestSuite struct{ ready bool }

        func (s *VarTestSuite) TestReady(t *testing.T)   { need(t, s.ready) }
        func (s *RowTestSuite) TestReady(t *testing.T)   { need(t, s.ready) }
        func (s *LocalTestSuite) TestReady(t *testing.T) { need(t, s.ready) }

        func need(t *testing.T, ready bool) {
          if !ready {
            t.Fail()
          }
        }

        type PointerTestSuite struct{}
        type ResultTestSuite struct{}
        type AliasedTestSuite struct{}
        type BaseTestSuite struct{}
        type OuterTestSuite struct{ BaseTestSuite }
        type ExportedTestSuite struct{}
        type aliased = AliasedTestSuite

        func (s *PointerTestSuite) TestUnset(t *testing.T)  { t.Fail() }
        func (s *ResultTestSuite) TestUnset(t *testing.T)   { t.Fail() }
        func (s *AliasedTestSuite) TestUnset(t *testing.T)  { t.Fail() }
        func (s *BaseTestSuite) TestUnset(t *testing.T)     { t.Fail() }
        func (s *ExportedTestSuite) TestUnset(t *testing.T) { t.Fail() }

        func result() (s ResultTestSuite) { return }

        var all = []any{map[int]*PointerTestSuite{1: {}}, aliased {}, make([]OuterTestSuite, 1)}

        func TestBuilds(t *testing.T) {
          var first VarTestSuite
          var second struct{ LocalTestSuite }
          first.ready, second.ready = true, true
          first.TestReady(t)
          second.TestReady(t)
          for _, row := range []RowTestSuite{{true}} {
            row.TestReady(t)
          }
        }
      x_test.go: |
        package s_test

        import s "example.com/m"

        var exported = &s.ExportedTestSuite{}
  - assay: run
    native: go test .
    exit: 0
    verdicts: { "go:.::TestMemory": passed, "go:.::TestMemory::put": passed, "go:.::TestBuilds": passed }
