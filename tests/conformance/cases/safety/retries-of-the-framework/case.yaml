about: The first failure is kept when Mocha itself retries.
framework: mocha
steps:
  - assay: run --junit r.xml
    native: npm test
    exit: 1
    verdicts: { "js:.::test/a.js::flaky": flaky, "js:.::test/a.js::broken": failed }
    prints: &evidence [flaky attempt 1, broken attempt 1, broken attempt 3]
    files: { r.xml: { has: *evidence } }
  - { assay: run, exit: 1, prints: *evidence }
