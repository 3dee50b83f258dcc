about: CI=true implies --ci, as in gotest, so a forgotten focus cannot hide a failing test.
needs: [go]
steps:
  - { assay: run, env: { CI: "true" }, exit: 1, prints: F_TestLeftFocused }
  - { assay: run, env: { CI: woodpecker }, exit: 1 }
  - { assay: run -u, env: { CI: "1" }, exit: 1 }
  - { assay: run --no-ci, env: { CI: "true" }, exit: 0 }
  - { assay: run, env: { CI: "false" }, exit: 0 }
  - { assay: run, exit: 0 }
