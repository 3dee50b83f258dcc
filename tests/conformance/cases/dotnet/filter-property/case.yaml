about: A test that VSTestTestCaseFilter leaves out runs only when it is selected itself.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    # It does not mention the other test.
    native:
      command: dotnet test --disable-build-servers
      verdicts: { "dotnet:Demo.Tests.csproj::Tests::Quick": passed }
    exit: 0
    verdicts: &fenced
      dotnet:Demo.Tests.csproj::Tests::Quick: passed
      dotnet:Demo.Tests.csproj::Tests::Slow: skipped
  - { assay: run Tests.cs:2, exit: 0, verdicts: *fenced }
  - assay: run --grep Slow
    exit: 0
    verdicts: { "dotnet:Demo.Tests.csproj::Tests::Slow": skipped }
  - assay: run . Tests.cs:5
    exit: 1
    verdicts:
      dotnet:Demo.Tests.csproj::Tests::Quick: passed
      dotnet:Demo.Tests.csproj::Tests::Slow: failed
