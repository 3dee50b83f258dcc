about: An extensionTestsPath module that does not use Mocha is one test.
needs: [node, npm]
env: { DISPLAY: ":unused" }
steps:
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts: { "js:.::test/suite.js::run()": passed }
  - edit: { file: test/suite.js, from: "1, 2", to: "1, 3" }
  - assay: run
    native: npm test
    exit: 1
    prints: ["at test/suite.js:3", checking the sum]
