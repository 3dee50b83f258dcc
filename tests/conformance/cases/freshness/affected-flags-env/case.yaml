about: A flag or a variable that a test goes by affects it, and another variable does not.
needs: [go]
framework: go
steps:
  - assay: run
    env: { GOFLAGS: -short }
    exit: 0
  - assay: run --affected
    env: { GOFLAGS: -short, UNRELATED: 1 }
    exit: 0
    prints: [No test is affected]
  - assay: run --affected --explain
    env: { GOFLAGS: -short, SHOP_MODE: strict }
    native: go test ./...
    exit: 1
    prints: [the variable SHOP_MODE has changed]
  - assay: run
    env: { GOFLAGS: -short }
    exit: 0
  - assay: run --affected
    native: go test ./...
    exit: 1
