about: TestTfmsInParallel keeps target frameworks apart, and VSTest's limit for a hang holds.
needs: [dotnet]
slow: true
framework: dotnet
steps:
  - assay: run --jobs 2
    native: { command: dotnet test --disable-build-servers, verdicts: null }
    exit: 0
    summary: { passed: 2 }
  - write:
      Hangs.cs: "public class H { [Xunit.Fact] public void Hangs() => Thread.Sleep(Timeout.Infinite); }"
  - edit: { file: Demo.Tests.csproj, from: 1min, to: 2 seconds }
  - edit: { file: Demo.Tests.csproj, from: net9.0;, to: "" }
  - assay: run Hangs.cs
    native: dotnet test --disable-build-servers
    exit: 1
    prints: timed out after 2
