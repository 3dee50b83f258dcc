about: A platform program that fails after its tests fails the run.
needs: [dotnet]
slow: true
steps:
  - assay: run
    native: dotnet test
    exit: 1
    summary: { passed: 1, errored: 1 }
    prints: [clean-up in Main broke]
