about: A version that assay cannot look into runs as one node, and a line says why.
packages: older
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    prints: Mocha 5.2.0 runs as one node
    verdicts:
      "js:.::mocha": passed
  - write: { test/a.js: "it('a', () => { throw new Error(); });" }
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::mocha": failed
