about: A test that another one runs through testing.RunTests may be meant to fail.
needs: [go]
framework: go
steps:
  - write:
      more_test.go: |
        package x

        import "testing"

        func inner(name string, body func(*testing.T)) bool {
          all := func(_, _ string) (bool, error) { return true, nil }
          return testing.RunTests(all, []testing.InternalTest{{Name: name, F: body}})
        }

        func TestOtherNames(t *testing.T) {
          deep := func(t *testing.T) { t.Run("deep", (*testing.T).Fail) }
          if inner("any name", deep) || inner("any name", deep) || inner(t.Name(), deep) {
            t.Fail()
          }
        }
  # go test reports the inner tests as failed, and still exits with 0.
  - assay: run
    native: { command: go test ., verdicts: null }
    exit: 0
    verdicts:
      go:.::TestHelperRejects: passed
      go:.::TestHelperRejects::inner: passed
      go:.::TestOtherNames: passed
      go:.::TestOtherNames::any name: passed
      go:.::TestOtherNames::any name::deep: passed
      go:.::TestOtherNames::TestOtherNames: passed
      go:.::TestOtherNames::TestOtherNames::deep: passed
  - write:
      more_test.go: |
        package x

        import "testing"

        func TestOrdinary(t *testing.T) { t.Run("fails", (*testing.T).Fail) }
  - edit: { file: x_test.go, from: "t, -1", to: "t, 1" }
  - assay: run
    native: go test .
    exit: 1
    verdicts:
      go:.::TestHelperRejects: failed
      go:.::TestHelperRejects::inner: passed
      go:.::TestOrdinary: failed
      go:.::TestOrdinary::fails: failed
