about: xUnit's passes, failures and skips. No variable's value is kept in the state folder.
needs: [dotnet]
framework: dotnet
env: { UPLOAD_TOKEN: s3cret-value }
steps:
  - assay: run
    native: dotnet test --disable-build-servers
    exit: 1
    verdicts:
      dotnet:Tests.csproj::Shop::Cart::Passes: passed
      dotnet:Tests.csproj::Shop::Cart::Fails: failed
      dotnet:Tests.csproj::Shop::Cart::Skips: skipped
    files: { .assay: { lacks: s3cret-value } }
