about: A test function that `test.extend` has made is listed, and its lines select it.
framework: vitest
steps:
  - { assay: list, exit: 0, prints: has a row }
  - assay: run a.test.js:4
    native: npm test
    exit: 0
    verdicts:
      "js:.::a.test.js::has a row": passed
