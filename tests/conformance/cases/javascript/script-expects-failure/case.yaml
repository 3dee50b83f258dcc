about: A script that collects a framework's output is the judge of it. One that shows the output is a wrapper.
steps:
  - { assay: run, native: npm test, exit: 0, summary: { passed: 1, failed: 0, errored: 0 } }
  - edit: { file: check.js, from: 1 failing, to: 2 failing }
  - { assay: run, native: npm test, exit: 1, summary: { passed: 0, failed: 1, errored: 0 } }
  - edit: { file: check.js, from: pipe, to: inherit }
  - assay: run
    exit: 1
    verdicts: { "js:.::test/sample.js::fails": failed }
