about: With an adapter, every marked value runs, whatever `main` would choose.
needs: [dotnet]
slow: true
steps:
  - assay: run
    native: dotnet test
    exit: 1
    summary: { passed: 1, failed: 1 }
