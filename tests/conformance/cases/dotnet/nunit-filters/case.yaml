about: NUnit applies no filter to a listing. Each way to give it one holds for a part of the project too.
needs: [dotnet]
slow: true
framework: dotnet
steps:
  - assay: run
    native: { command: dotnet test --disable-build-servers, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - { assay: run Tests.cs:2 Tests.cs:5, exit: 1, summary: { passed: 1, failed: 1, skipped: 1 } }
  - write:
      Directory.Build.targets: |
        <Project><PropertyGroup>
          <VSTestTestCaseFilter /><VSTestSetting>where.runsettings</VSTestSetting>
        </PropertyGroup></Project>
  - assay: run
    native: { command: dotnet test --disable-build-servers, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - { assay: run Tests.cs:2 Tests.cs:5, exit: 1, summary: { passed: 1, failed: 1, skipped: 1 } }
  - write:
      global.json: '{"test": {"runner": "Microsoft.Testing.Platform"}}'
      Directory.Build.props: |
        <Project><PropertyGroup>
          <OutputType>Exe</OutputType><EnableNUnitRunner>true</EnableNUnitRunner>
          <TestingPlatformCommandLineArguments>--settings where.runsettings</TestingPlatformCommandLineArguments>
        </PropertyGroup></Project>
  - edit: { file: Demo.Tests.csproj, from: 5.0.0, to: 6.3.1 }
  - assay: run
    native: { command: dotnet test, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - { assay: run Tests.cs:2 Tests.cs:5, exit: 1, summary: { passed: 1, failed: 1, skipped: 1 } }
  - edit:
      file: Directory.Build.props
      from: --settings where.runsettings
      to: --filter "TestCategory!=Live &amp; Name!~Paid"
  - assay: run
    native: { command: dotnet test, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - { assay: run Tests.cs:2 Tests.cs:5, exit: 1, summary: { passed: 1, failed: 1, skipped: 1 } }
