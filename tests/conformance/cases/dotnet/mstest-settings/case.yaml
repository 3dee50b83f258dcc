about: VSTest's properties add to the settings file. The testing platform reads none of them.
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
      global.json: '{"test": {"runner": "Microsoft.Testing.Platform"}}'
      Directory.Build.props: |
        <Project><PropertyGroup>
          <OutputType>Exe</OutputType><EnableMSTestRunner>true</EnableMSTestRunner>
        </PropertyGroup></Project>
  - assay: run
    native: { command: dotnet test, verdicts: null }
    exit: 1
    summary: { passed: 1, failed: 3 }
  - write:
      Demo.Tests.run.json: |
        {"profiles": {"tests": {"commandName": "Project", "environmentVariables": {"STAGE": "test"},
          "commandLineArgs": "--settings own.runsettings --filter Name!=Paid --test-parameter size=3 --report-trx"}}}
  - assay: run
    native: { command: dotnet test, verdicts: null }
    exit: 0
    summary: { passed: 2, skipped: 2 }
  - { assay: run Tests.cs:2, exit: 0, summary: { passed: 1, skipped: 2 } }
  - { assay: run Tests.cs:2 Tests.cs:5, exit: 1, summary: { passed: 1, failed: 1, skipped: 1 } }
