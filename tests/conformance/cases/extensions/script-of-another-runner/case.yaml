about: An extension whose test script starts no known framework is run by that script.
needs: [node, npm]
steps:
  - assay: run
    native: npm test
    exit: 0
    summary: { passed: 1 }
  - edit: { file: grammar.js, from: "0", to: "1" }
  - assay: run
    native: npm test
    exit: 1
    summary: { failed: 1 }
