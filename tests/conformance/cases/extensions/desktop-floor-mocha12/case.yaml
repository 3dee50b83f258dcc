about: runTests() takes the newest version within engines.vscode.
needs: [node, npm]
env: { DISPLAY: ":unused", ASSAY_VSCODE_UPDATE_URL: "file:///offline" }
steps:
  - exec: ln -sfn mocha12 node_modules/mocha
  # The native command would ask the update server.
  - exec: mv downloads .vscode-test
  - assay: run --host desktop
    exit: 0
    prints: [VS Code 1.130.0 (desktop)]
