about: A run, list and doctor name the tests of a framework that assay lacks, until they are excluded.
needs: [go]
steps:
  - assay: run --ci
    exit: 0
    verdicts: { "go:api::TestOK": passed }
    summary: { leftOut: [{ path: cli, what: "node:test" }, { path: web, what: Jest }] }
    prints: &line "are not run: cli (node:test), web (Jest)."
  - { assay: run, exit: 0, prints: *line }
  - { assay: list, exit: 0, prints: *line }
  - { assay: doctor, exit: 0, prints: ["cli (node:test)", web (Jest)] }
  - { assay: run api, exit: 0, omits: not run }
  - { assay: run web/a.test.js, exit: 3, prints: web (Jest), omits: cli }
  - write: { assay.toml: 'exclude = ["web", "cli"]' }
  - { assay: run, exit: 0, summary: { leftOut: null }, omits: not run }
