about: The root's builds come before a workspace's tests, in a narrowed run too.
steps:
  - exec: ln -s ../packages/lib node_modules/lib
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 0
    verdicts:
      "js:.::packages/app/test/a.js::one": passed
  - edit: { file: packages/lib/src/index.js, from: "=> 1", to: "=> 2" }
  - assay: run
    native: { command: npm test, verdicts: null }
    exit: 1
    verdicts:
      "js:.::packages/app/test/a.js::one": failed
  - edit: { file: packages/lib/src/index.js, from: "=> 2", to: "=> 1" }
  - { assay: run packages/app, exit: 0 }
  - edit: { file: packages/lib/src/index.js, from: "=> 1", to: "=> 3" }
  - { assay: run --affected, exit: 1 }
