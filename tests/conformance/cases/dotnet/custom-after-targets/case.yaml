about: The targets that a project names in CustomAfterMicrosoftCommonTargets run in every build.
needs: [dotnet]
framework: dotnet
steps:
  - &passes
    assay: run
    native: dotnet test --disable-build-servers
    exit: 0
    verdicts: { "dotnet:Demo.Tests.csproj::Tests::SeesItsSource": passed }
  - edit: { file: Tests.cs, from: first, to: second }
  - *passes
  - edit: { file: Tests.cs, from: second, to: third }
  - *passes
