about: This adapter passes a class whose clean-up throws, and only prints the exception. So does assay.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    native: dotnet run --disable-build-servers
    exit: 0
    prints: [TearDown failed for test fixture Tests, clean-up broke, "Tests.cs:line 5"]
