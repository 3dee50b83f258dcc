about: An extension's test script runs whole, so a linter or a later step that fails it fails the run.
needs: [node, npm]
env: { DISPLAY: ":unused" }
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts:
      "js:.::test/a.test.js::sees the build": passed
      "js:.::node check.js style": passed
      "js:.::node check.js after": passed
  - edit: { file: check.js, from: "[]", to: '["after"]' }
  - assay: run
    native: npm test
    exit: 1
    summary: { passed: 2, failed: 1 }
  - assay: run test/a.test.js
    exit: 0
    verdicts: { "js:.::test/a.test.js::sees the build": passed }
  - assay: run --failed
    exit: 1
    verdicts: { "js:.::node check.js after": failed }
    omits: ['"type":"host"']
  - edit: { file: check.js, from: '["after"]', to: '["style"]' }
  - assay: run
    native: npm test
    exit: 1
    prints: ["FAIL    demo > node check.js style"]
  - edit: { file: package.json, from: " && npm run lint", to: "" }
  - assay: run
    native: npm test
    exit: 0
    summary: { passed: 2 }
  - assay: list
    exit: 0
    omits: [style]
