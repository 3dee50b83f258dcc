about: The configuration file wins over the script's flag.
needs: [node, npm]
env: { DISPLAY: ":unused" }
steps:
  - assay: run
    native: npm test
    exit: 0
    summary: { passed: 1 }
