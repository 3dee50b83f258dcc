about: Vitest's tests run under jsdom and happy-dom, whether the configuration or a comment chooses it.
framework: vitest
steps:
  - assay: run
    native: npm test
    exit: 0
    verdicts: &passed { "js:.::page.test.js::has a page": passed }
  - edit: { file: vitest.config.js, from: '"jsdom"', to: '"happy-dom", pool: "vmThreads"' }
  - { assay: run, native: npm test, exit: 0, verdicts: *passed }
  - write: { vitest.config.js: "export default { test: { projects: [{ test: { name: 'one' } }] } };" }
  - edit: { file: page.test.js, from: import, to: "// @vitest-environment jsdom\nimport" }
  - { assay: run, native: npm test, exit: 0, verdicts: *passed }
