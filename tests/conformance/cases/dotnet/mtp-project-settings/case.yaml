about: A program of the testing platform gets the project's arguments and its launch profile.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    native: { command: dotnet test, verdicts: null }
    exit: 0
    verdicts: &fenced
      dotnet:Demo.Tests.csproj::Tests::HasStage: passed
      dotnet:Demo.Tests.csproj::Tests::Slow: skipped
  - { assay: run Tests.cs, exit: 0, verdicts: *fenced }
  - assay: run Tests.cs:5
    exit: 1
    verdicts: { "dotnet:Demo.Tests.csproj::Tests::Slow": failed }
  - edit:
      file: Properties/launchSettings.json
      from: '"commandName"'
      to: '"commandLineArgs": "--minimum-expected-tests 2", "commandName"'
  - assay: run
    native: dotnet test
    exit: 1
    prints: 1 test ran, and `dotnet test` fails this project with fewer than 2
