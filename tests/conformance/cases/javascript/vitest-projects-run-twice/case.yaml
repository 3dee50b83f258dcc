about: A package that the root's Vitest runs is not run again by itself.
framework: vitest
steps:
  - assay: run
    native: npm test
    exit: 0
    verdicts:
      "js:.::packages/a/a.test.js::adds": passed
      "js:.::packages/b/b.test.js::reads from the root": passed
