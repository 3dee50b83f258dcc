about: A test that starts its own binary passes under coverage, and the child counts.
needs: [go]
framework: go
steps:
  - { assay: run --coverage, native: go test -cover ., exit: 0, prints: 100.0% (1/1) }
  - { assay: run --per-test, exit: 0, prints: 100.0% (1/1) }
  - { assay: run, env: { GOFLAGS: -cover }, native: go test ., exit: 0 }
