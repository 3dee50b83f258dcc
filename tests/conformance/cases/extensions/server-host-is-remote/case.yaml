about: A failure on a server says so when the extension has asked where it runs.
needs: [node, code-server, chromium]
slow: true
env: { ASSAY_VSCODE_HOST: server }
steps:
  - assay: run
    exit: 1
    prints: [vscode.env.remoteName was read]
