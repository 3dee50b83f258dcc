about: A coverage threshold fails a whole run, and not a narrowed one.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::a.test.js::a": passed
      "js:.::vitest run --coverage": failed
  - { assay: run a.test.js, exit: 0 }
  - { assay: run --failed, exit: 1, verdicts: { "js:.::vitest run --coverage": failed } }
  - edit: { file: a.test.js, from: "{ a }", to: "{ a, b }" }
  - edit: { file: a.test.js, from: "a())", to: "b() - a())" }
  - { assay: run --failed, exit: 0, verdicts: { "js:.::vitest run --coverage": passed } }
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts:
      "js:.::a.test.js::a": passed
