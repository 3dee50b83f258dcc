about: Tests get npm's variables, and the package's programs on PATH.
framework: mocha
steps:
  - assay: run
    native: npm test
    exit: 0
    verdicts:
      "js:.::test/a.js::knows the version": passed
      "js:.::test/a.js::finds local programs": passed
  - { assay: run test/a.js, exit: 0 }
