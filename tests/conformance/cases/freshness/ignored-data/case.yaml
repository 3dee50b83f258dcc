about: An ignored file counts only if a test opens it.
needs: [node]
framework: mocha
steps:
  - write: { db/dev.sqlite: one, db/deep/seed.txt: good }
  - write:
      test/b.test.js: |
        const seed = require("fs").readFileSync("db/deep/seed.txt", "utf8");
        it("b", () => require("assert").equal(seed, "good"));
  - assay: run
    exit: 0
  - write: { db/dev.sqlite: two }
  - assay: list
    exit: 0
    omits: [(stale)]
  - write: { db/deep/seed.txt: bad }
  - assay: run --affected
    native: npm test
    exit: 1
