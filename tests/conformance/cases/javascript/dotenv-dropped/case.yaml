about: A wrapper in the test script does its work, in a narrowed run too.
framework: mocha
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts:
      "js:.::test/a.js::uses the scratch store": passed
  - { assay: "run test/a.js:1", exit: 0 }
  - write: { test.env: STORE=real }
  - { assay: "run test/a.js:1", exit: 1 }
