about: Several folders are opened, and a prepared profile is used.
needs: [node, npm]
env: { DISPLAY: ":unused" }
steps:
  - assay: run
    native: npm test
    exit: 0
    summary: { passed: 2 }
    keeps: [profile]
