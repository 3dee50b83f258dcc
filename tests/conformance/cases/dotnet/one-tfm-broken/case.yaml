about: A target framework that does not compile fails every selection that reaches it.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run Tests.cs:4
    native:
      command: dotnet test --disable-build-servers --filter MakesAnId
      verdicts: null
    exit: 1
    verdicts: &broken
      dotnet:Demo.Tests.csproj::net10.0::Tests::MakesAnId: passed
      dotnet:Demo.Tests.csproj::net8.0: errored:build
    prints: CS0117
  - { assay: run --grep MakesAnId, exit: 1, verdicts: *broken }
  - assay: run --id dotnet:Demo.Tests.csproj::net10.0::Tests::MakesAnId
    native: dotnet test --disable-build-servers --framework net10.0
    exit: 0
