about: A project that the solution does not build is not run.
needs: [dotnet]
slow: true
steps:
  - assay: run
    native: dotnet test
    exit: 0
    summary: { passed: 1, failed: 0 }
