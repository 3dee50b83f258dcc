about: The newest version within engines.vscode is taken, and one that is too old is refused.
needs: [node, npm]
env: { DISPLAY: ":unused", ASSAY_VSCODE_UPDATE_URL: "file:///offline" }
steps:
  # The native command would ask the update server.
  - exec: mv downloads .vscode-test
  - assay: run --host desktop
    exit: 0
    prints: [VS Code 1.130.0 (desktop)]
  - assay: run --host desktop --code-version floor
    exit: 2
    prints: [Choose 1.66.0 or later]
    omits: [download]
