about: Under CI=true no snapshot is written unless that is asked for, and --no-ci turns the rule off.
framework: vitest
env: { CI: "true" }
steps:
  - { assay: run, native: npm test, exit: 1, absent: __snapshots__ }
  - { assay: run -u, native: npm test -- -u, exit: 0, verdicts: { "js:.::a.test.js::a": passed } }
  - exec: rm -r __snapshots__
  - edit: { file: a.test.js, from: test(, to: test.only( }
  - { assay: run --no-ci, exit: 0, files: { __snapshots__: { has: '"true"' } } }
  - { assay: run, native: npm test, exit: 1 }
