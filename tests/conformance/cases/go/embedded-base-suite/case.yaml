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
  - assay: run
    native: go test .
    exit: 0
    verdicts: { "go:.::TestMemory": passed, "go:.::TestMemory::put": passed, "go:.::TestBuilds": passed }
