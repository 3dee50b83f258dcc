about: Vitest's type tests get their verdicts.
framework: vitest
steps:
  - assay: run
    native: npm test
    exit: 1
    verdicts:
      "js:.::a.test.ts::adds": passed
      "js:.::b.test-d.ts::is text": failed
