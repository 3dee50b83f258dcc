about: A Directory.Build.rsp beside the project counts.
needs: [dotnet]
slow: true
steps:
  - assay: run
    native: dotnet test backend
    exit: 0
    summary: { failed: 0 }
