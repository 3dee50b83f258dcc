about: A .runsettings file that nothing names is not applied.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    native: dotnet test --disable-build-servers
    exit: 1
    verdicts:
      dotnet:Demo.Tests.csproj::Tests::Quick: passed
      dotnet:Demo.Tests.csproj::Tests::Slow: failed
