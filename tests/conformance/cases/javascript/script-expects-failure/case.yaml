about: A script that collects a framework's output is the judge of it. One that shows the output is a wrapper.
steps:
  - { assay: run, native: npm test, exit: 0, summary: { passed: 1, failed: 0, errored: 0 } }
  - assay: [run, --id, "js:.::node check.js"]
    exit: 0
    verdicts: { "js:.::node check.js": passed }
  - edit: { file: check.js, from: 1 failing, to: 2 failing }
  - { assay: run, native: npm test, exit: 1, summary: { passed: 0, failed: 1, errored: 0 } }
  - edit: { file: check.js, from: 2 failing, to: 1 passing }
  - { assay: run test/sample.js:1, exit: 0, verdicts: { "js:.::test/sample.js::passes": passed } }
  - edit: { file: check.js, from: pipe, to: inherit }
  - assay: run
    exit: 1
    verdicts: { "js:.::test/sample.js::passes": passed, "js:.::test/sample.js::fails": failed }
