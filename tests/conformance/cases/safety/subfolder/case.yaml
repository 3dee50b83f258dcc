about: From a subfolder, assay has the workspace's settings and store, and selects that folder.
needs: [go]
framework: go
steps:
  - write:
      money/m_test.go: "package money\nimport \"testing\"\nfunc TestM(t *testing.T) {}\n"
      docs/notes.md: ""
  - assay: run --junit r.xml
    in: cart
    native: go test -tags integration ./...
    exit: 1
    verdicts: { "go:cart::TestN": passed, "go:cart::TestIntegration": failed }
    absent: cart/.assay
    files: { cart/r.xml: { has: TestN } }
  - { assay: run --failed, exit: 1, verdicts: { "go:cart::TestIntegration": failed } }
  - assay: run --failed
    in: cart
    exit: 1
    prints: ["at i_test.go:7", "rerun: assay run --id go:cart::TestIntegration"]
  - { assay: run c_test.go ../money, in: cart, exit: 0, verdicts: { "go:cart::TestN": passed, "go:money::TestM": passed } }
  - { assay: run --id go:money::TestM, in: cart, exit: 0, verdicts: { "go:money::TestM": passed } }
  - { assay: list .., in: cart, exit: 0, prints: ["  c_test.go:9", ../money/m_test.go:3] }
  - { assay: import r.xml, in: cart, exit: 1, omits: not stored }
  - { assay: run, in: docs, exit: 3, prints: no test is in this folder }
  - { assay: -C cart run, exit: 0, verdicts: { "go:.::TestN": passed } }
  - { assay: run, in: cart, exit: 1 }
