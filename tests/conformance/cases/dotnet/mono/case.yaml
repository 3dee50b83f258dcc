about: A target of .NET Framework runs under Mono.
needs: [dotnet, mono]
slow: true
framework: dotnet
steps:
  - assay: run
    native: { command: dotnet test --disable-build-servers, verdicts: null }
    exit: 1
    verdicts:
      dotnet:Demo.Tests.csproj::net10.0::Tests::Passes: passed
      dotnet:Demo.Tests.csproj::net10.0::Tests::IsNotOnMono: passed
      dotnet:Demo.Tests.csproj::net472::Tests::Passes: passed
      dotnet:Demo.Tests.csproj::net472::Tests::IsNotOnMono: failed
  - assay: run Tests.cs:4
    native: { command: dotnet test --disable-build-servers --filter Passes, verdicts: null }
    exit: 0
    summary: { passed: 2 }
