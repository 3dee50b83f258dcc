about: A filter in MOCHA_OPTIONS leaves tests out, as it does for `npm test`.
framework: mocha
env: { MOCHA_OPTIONS: --grep database --invert }
steps:
  - assay: run
    # It does not mention the other test.
    native: { command: npm test, verdicts: { "js:.::test/a.js::is quick": passed } }
    exit: 0
    verdicts: { "js:.::test/a.js::is quick": passed, "js:.::test/a.js::needs a database": skipped }
