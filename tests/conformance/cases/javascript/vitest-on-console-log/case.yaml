about: The configuration's onConsoleLog sees what tests print.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::a.test.js::warns": passed
      "js:.": errored:crash
