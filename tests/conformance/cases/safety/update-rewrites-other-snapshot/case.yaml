about: A test with a repeated title passes alone, and updating its snapshot leaves its namesake's.
framework: vitest
steps:
  # Alone and first, it must not take the other's number.
  - { assay: run s.test.js:3, exit: 0, verdicts: { "js:.::s.test.js::d@2": passed } }
  - assay: run
    native: npm test
    exit: 0
    verdicts: &both { "js:.::s.test.js::d": passed, "js:.::s.test.js::d@2": passed }
  - { assay: run s.test.js:3, exit: 0, keeps: __snapshots__ }
  - { assay: run -u s.test.js:3, exit: 0, keeps: __snapshots__ }
  - { assay: run -u s.test.js:2, exit: 0, keeps: __snapshots__ }
  - { assay: run, native: npm test, exit: 0, verdicts: *both }
  - edit: { file: s.test.js, from: '"first"', to: '"1st"' }
  - edit: { file: s.test.js, from: '"second"', to: '"2nd"' }
  - assay: run -u s.test.js:3
    exit: 0
    files: { __snapshots__: { has: ['[`d 1`] = `"first"`', '[`d 2`] = `"2nd"`'] } }
  - { assay: run s.test.js:3 --ci, exit: 0 }
  # When the first fails before its snapshot, the second's number is in doubt.
  - edit: { file: s.test.js, from: '"1st"', to: missing }
  - { assay: run -u s.test.js:3, exit: 1, keeps: __snapshots__ }
  # So it is when the first skips itself.
  - write:
      s.test.js: |
        import { test, expect } from "vitest";
        test("d", ({ skip }) => skip());
        test("d", () => expect("third").toMatchSnapshot());
  - { assay: run -u s.test.js:3, exit: 1, keeps: __snapshots__ }
