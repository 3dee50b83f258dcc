about: Jest passes a test that blocks and then ends, however far past its timeout that is.
slow: true
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts: { "js:.::a.test.js::blocks": passed }
