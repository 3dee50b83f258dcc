about: Expecto runs nothing if two names are equal, unless the program allows that.
needs: [dotnet]
framework: dotnet
steps:
  - assay: run
    native: dotnet run --disable-build-servers
    exit: 1
    prints: "Expecto found duplicated test names, and ran no test: cart.same"
  - write:
      Properties/launchSettings.json: >
        {"profiles": {"Z": {"commandName": "Project", "commandLineArgs": "--allow-duplicate-names"},
        "A": {"commandName": "Project"}}}
  - assay: run
    native: { command: dotnet run --disable-build-servers, verdicts: null }
    exit: 0
    summary: { passed: 2 }
