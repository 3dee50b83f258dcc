about: Server mode does not read --treenode-filter itself.
needs: [dotnet]
slow: true
framework: dotnet
steps:
  - assay: run
    native: { command: dotnet test, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - { assay: run Tests.cs:2 Tests.cs:5, exit: 1, summary: { passed: 1, failed: 1, skipped: 1 } }
