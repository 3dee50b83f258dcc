about: Equal titles get distinct names in JUnit XML, as GitLab shows only the first of equal ones.
framework: mocha
steps:
  - assay: run --junit r.xml
    native: npm test
    exit: 1
    verdicts: { "js:.::test/a.test.js::s::same": passed, "js:.::test/a.test.js::s::same@2": failed }
    files: { r.xml: { has: ['s > same"', 's > same (2)"'] } }
  - assay: [run, --junit, alone.xml, --id, "js:.::test/a.test.js::s::same@2"]
    exit: 1
    files: { alone.xml: { has: 's > same (2)"' } }
  - assay: import r.xml --junit again.xml
    env: { ASSAY_STATE_DIR: ../state }
    exit: 1
    files: { again.xml: { has: ['s > same"', 's > same (2)"'], lacks: (2) (2) } }
  - write:
      test/a.test.js: |
        describe("a", () => it("b", () => {}));
        it("a > b", () => {});
        it("a > b (2)", () => {});
  - assay: run --junit r.xml
    exit: 0
    files: { r.xml: { has: ['a > b"', 'a > b (2)"', 'a > b (3)"'] } }
