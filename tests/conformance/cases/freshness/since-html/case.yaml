about: Without a record, a changed data file affects every test, whatever its name, unless a setting says that it affects nothing.
needs: [go, git]
framework: go
steps:
  - write: { assay.toml: 'affects_nothing = ["*.md"]', README.md: one }
  - commit: first
  - write: { README.md: two, docs/new.md: three }
  - assay: run --since HEAD
    exit: 0
    prints: [No test is affected]
  - write: { page.html: "Hello {{." }
  - assay: run --since HEAD
    native: go test ./...
    exit: 1
