about: Every framework of a test script runs.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::test/a.js::adds": passed
      "js:.::native/sum.test.js::sums": failed
  - { assay: run native/sum.test.js, exit: 1, verdicts: { "js:.::native/sum.test.js::sums": failed } }
