about: A run, list and doctor name the tests of a package that is not installed, until they are excluded.
needs: [go]
steps:
  - { assay: run --ci, exit: 1, summary: { passed: 1, failed: 2, leftOut: null } }
  - write:
      cli/package.json: '{"scripts": {"test": "tap"}, "devDependencies": {"tap": "*"}}'
      web/package.json: '{"scripts": {"test": "ava"}, "devDependencies": {"ava": "*"}}'
  - assay: run --ci
    exit: 0
    verdicts: { "go:api::TestOK": passed }
    summary: { leftOut: [{ path: cli, what: tap }, { path: web, what: AVA }] }
    prints: &line "are not run: cli (tap), web (AVA)."
  - { assay: run, exit: 0, prints: *line }
  - { assay: list, exit: 0, prints: *line }
  - { assay: doctor, exit: 0, prints: [cli (tap), web (AVA)] }
  - { assay: run api, exit: 0, omits: not run }
  - { assay: run web/a.test.js, exit: 3, prints: web (AVA), omits: cli }
  - write: { assay.toml: 'exclude = ["web", "cli"]' }
  - { assay: run, exit: 0, summary: { leftOut: null }, omits: not run }
