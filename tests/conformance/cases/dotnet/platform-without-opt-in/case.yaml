about: Without global.json, the project decides whether VSTest's settings hold, or the platform's.
needs: [dotnet]
slow: true
framework: dotnet
steps:
  - assay: run
    native: dotnet test --disable-build-servers
    exit: 1
    verdicts:
      dotnet:Demo.Tests.csproj::Tests::Quick: passed
      dotnet:Demo.Tests.csproj::Tests::Paid: failed
      dotnet:Demo.Tests.csproj::Tests::Live: failed
      dotnet:Demo.Tests.csproj::Others::Passes: passed
  - write:
      Directory.Build.props: |
        <Project><PropertyGroup>
          <VSTestTestCaseFilter>Kind!=Paid &amp; FullyQualifiedName!~Live</VSTestTestCaseFilter>
        </PropertyGroup></Project>
  - assay: run
    native: { command: dotnet test --disable-build-servers, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - edit:
      file: Directory.Build.props
      from: <PropertyGroup>
      to: <PropertyGroup><TestingPlatformDotnetTestSupport>true</TestingPlatformDotnetTestSupport>
  - assay: run
    native: { command: dotnet test --disable-build-servers, verdicts: null }
    exit: 1
    summary: { passed: 2, failed: 1, skipped: 1 }
