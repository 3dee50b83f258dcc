about: Tests that a hook declares count, and can be run again alone.
framework: mocha
steps:
  - assay: run
    native: npm test
    exit: 1
    verdicts:
      "js:.::test/a.js::loader::placeholder": passed
      "js:.::test/a.js::rows::row 1": passed
      "js:.::test/a.js::rows::row 2": passed
      "js:.::test/a.js::rows::row 3": failed
  - { assay: run --failed, exit: 1, verdicts: { "js:.::test/a.js::rows::row 3": failed } }
  - edit: { file: test/a.js, from: "[1, 2, 3]", to: "[1]" }
  - assay: run
    native: npm test
    exit: 0
    verdicts:
      "js:.::test/a.js::loader::placeholder": passed
      "js:.::test/a.js::rows::row 1": passed
  - { assay: list, exit: 0, omits: row 3 }
