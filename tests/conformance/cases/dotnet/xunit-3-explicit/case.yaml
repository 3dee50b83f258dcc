about: An explicit test that xunit.v3 3.2 announces and never ends is skipped.
needs: [dotnet]
slow: true
steps:
  - assay: run
    native: dotnet test
    exit: 0
    summary: { passed: 1, skipped: 1 }
