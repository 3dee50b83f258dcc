about: A project's own VSCODE_ variable reaches its tests.
needs: [node, npm]
env: { DISPLAY: ":unused", VSCODE_DEMO_SLOW_TESTS: "1" }
steps:
  - assay: run
    native: npm test
    exit: 1
    summary: { failed: 1 }
