about: What a test writes through Expecto's logger is shown with its failure.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    native: dotnet run --disable-build-servers
    exit: 1
    prints: the order was 42
