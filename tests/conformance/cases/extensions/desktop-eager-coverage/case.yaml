about: Coverage includes what an extension does when it activates at start-up.
needs: [node, npm]
env: { DISPLAY: ":unused" }
steps:
  - assay: run --coverage
    exit: 0
  # `vscode-test --coverage` counts the same lines and functions.
  - assay: coverage --format lcov
    exit: 0
    prints: ["LF:14\nLH:9\n", "FNF:3\nFNH:2\n"]
