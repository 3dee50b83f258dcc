about: An error after the last test fails the run.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::test/save.js::reads its own file": passed
      "js:.": errored:crash
