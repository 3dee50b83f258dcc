about: A failed subtest whose name does not come again is rerun through its parent.
needs: [go]
framework: go
steps:
  - { assay: run, env: { ROW: one }, native: go test ., exit: 1 }
  - assay: run --failed
    env: { ROW: one }
    exit: 1
    verdicts: { "go:.::TestRows": failed, "go:.::TestRows::one": failed }
  - assay: run --failed
    env: { ROW: two }
    native: go test .
    exit: 1
    verdicts: { "go:.::TestRows": failed, "go:.::TestRows::two": failed, "go:.::TestRows::sound": passed }
  - { assay: list, exit: 0, omits: one }
  - { assay: run, env: { ROW: port8080 }, exit: 1, prints: "--id go:.::TestRows\n" }
  - edit: { file: x_test.go, from: t.Fail(), to: "" }
  - { assay: run --failed, env: { ROW: three }, native: go test ., exit: 0, summary: { passed: 2 } }
  - edit: { file: x_test.go, from: 'ROW"), func(t *testing.T) {', to: 'ROW"), func(t *testing.T) { t.Run("in", func(t *testing.T) { t.Fail() })' }
  - { assay: run, env: { ROW: four }, exit: 1 }
  - edit: { file: x_test.go, from: t.Fail(), to: "" }
  - { assay: run --failed, env: { ROW: five }, exit: 0, summary: { passed: 2 } }
