about: A missing main is an error only for a test that needs it.
needs: [node, code-server, chromium]
slow: true
env: { ASSAY_VSCODE_HOST: server }
steps:
  - assay: run
    exit: 0
    summary: { passed: 1 }
  - write:
      test/a.test.js: it("activates", () => require("vscode").extensions.getExtension("example.tiny").activate());
  - assay: run
    exit: 1
    prints: [there is no such file]
