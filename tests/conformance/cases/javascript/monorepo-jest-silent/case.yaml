about: Each workspace's tests run, whatever its framework.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::packages/api/test/a.js::adds": passed
      "js:.::packages/web/sum.test.js::sums": failed
  - { assay: run packages/api, exit: 0, verdicts: { "js:.::packages/api/test/a.js::adds": passed } }
