about: verify finds a test of Jest's report whose title starts or ends with a space.
steps:
  - { assay: verify, native: npm test, exit: 0, prints: [2 tests compared by name] }
