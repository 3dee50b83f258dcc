about: Vitest's type tests get their verdicts.
framework: vitest
steps:
  - assay: run
    native: npm test
    exit: 1
    verdicts:
      "js:.::a.test.ts::adds": passed
      "js:.::b.test-d.ts::is text": failed
  - { assay: verify, exit: 0 }
  # The file is checked whole, but only the selected test counts.
  - edit: { file: b.test-d.ts, from: "toBeString());", to: "toBeString());\ntest(\"is a number\", () => expectTypeOf(1).toBeNumber());" }
  - { assay: run b.test-d.ts:3, exit: 0, verdicts: { "js:.::b.test-d.ts::is a number": passed } }
