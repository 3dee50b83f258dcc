about: A test that the Filter of main leaves out runs only when it is selected itself.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    native: { command: dotnet run --disable-build-servers, verdicts: null }
    exit: 0
    verdicts:
      dotnet:Demo.Tests.fsproj::quick::passes: passed
      dotnet:Demo.Tests.fsproj::manual::needs a device: skipped
  - assay: [run, --id, "dotnet:Demo.Tests.fsproj::manual::needs a device"]
    exit: 1
    verdicts: { "dotnet:Demo.Tests.fsproj::manual::needs a device": failed }
