about: No dotnet command starts where global.json pins an SDK that is missing, and doctor says so.
needs: [dotnet]
framework: dotnet
steps:
  - assay: doctor
    native: dotnet --version
    exit: 2
    prints: [global.json asks for the .NET SDK 8.0.100]
  - write: { global.json: '{"sdk": {"version": "8.0.100", "rollForward": "major"}} // any later' }
  - assay: doctor
    native: dotnet --version
    exit: 0
  - edit: { file: global.json, from: major, to: latestMinor }
  - assay: doctor
    native: dotnet --version
    exit: 2
