about: Mocha's parallel mode keeps each file's root hooks to that file.
framework: mocha
steps:
  - assay: run
    native: npm test
    exit: 0
    verdicts:
      "js:.::test/a.js::is a": passed
      "js:.::test/b.js::is b": passed
