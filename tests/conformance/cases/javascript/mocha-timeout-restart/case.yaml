about: After a timeout that Mocha handles itself, the same process goes on.
framework: mocha
steps:
  - assay: run
    native: npm test
    exit: 1
    verdicts:
      "js:.::test/flow.js::account::logs in": passed
      "js:.::test/flow.js::account::hangs": errored:timeout
      "js:.::test/flow.js::account::uses the token": passed
