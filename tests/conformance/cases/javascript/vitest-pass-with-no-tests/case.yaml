about: A package that allows no tests is no error.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts:
      "js:.::packages/lib/a.test.js::adds": passed
  - write: { package.json: "{}" }
  - { assay: run, exit: 0 }
