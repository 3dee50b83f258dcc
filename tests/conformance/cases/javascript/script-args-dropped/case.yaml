about: Arguments that one script gives another reach the framework.
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::test/a.js::adds": passed
      "js:.::test/deep/b.js::fails": failed
  - write: { package.json: '{"scripts": {"test": "npm run base -- test/deep && npm run base -- test/a.js", "base": "mocha --exit"}}' }
  # npm gives up at the first failure.
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::test/a.js::adds": passed
      "js:.::test/deep/b.js::fails": failed
