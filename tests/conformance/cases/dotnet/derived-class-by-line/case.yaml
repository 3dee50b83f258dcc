about: An inherited test is selected by the line or the file of the class that inherits it.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run Demo.Tests/Stores.cs:3
    native:
      command: dotnet test --disable-build-servers Demo.Tests --filter FullyQualifiedName~DiskStore
      verdicts: null
    exit: 1
    verdicts: { "dotnet:Demo.Tests/Demo.Tests.csproj::Demo::DiskStore::StartsEmpty": failed }
  - assay: run Demo.Tests/Stores.cs
    exit: 1
    summary: { passed: 1, failed: 1 }
  - assay: run Demo.Tests/Base.cs:7
    exit: 1
    summary: { passed: 1, failed: 1 }
