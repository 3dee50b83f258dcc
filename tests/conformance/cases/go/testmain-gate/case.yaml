about: A TestMain that exits with 0 before the tests skips them, unless one was asked for by itself.
needs: [go]
framework: go
steps:
  - assay: run
    # go test says nothing of the tests that TestMain keeps from running.
    native: { command: go test ./..., verdicts: { "go:lib::TestAdd": passed } }
    exit: 0
    prints: SHOP_DSN is not set
    verdicts: { "go:lib::TestAdd": passed, "go:db::TestInsert": skipped, "go:db::TestQuery": skipped }
  - { assay: run --coverage, native: go test -cover ./..., exit: 0, omits: warning }
  - { assay: "run --id go:db::TestQuery", exit: 1, verdicts: { "go:db::TestQuery": "errored:not-run" } }
  - { assay: run db, env: { SHOP_DSN: set }, native: go test ./db, exit: 0, summary: { passed: 2 } }
