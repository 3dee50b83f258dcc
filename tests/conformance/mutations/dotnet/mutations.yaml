needs: [dotnet, git]
framework: dotnet
native: [dotnet test Built --disable-build-servers, dotnet test Reads --disable-build-servers]
edits:
  - { kind: data, file: Reads/limit.log, from: "10", to: "11" }
  - { kind: data, file: .config/limit.txt, from: "10", to: "11" }
  - { kind: template, file: Reads/page.html, from: "10", to: "11" }
  - { kind: generator's input, file: shared/limit.txt, from: "10", to: "11" }
  - { kind: generator's input, file: shared/Limit.cs, from: "10", to: "11" }
  - { kind: flag, env: { SHOP_MODE: "11" } }
  - { kind: flag, file: Built/Built.csproj, from: "LOOSE", to: "STRICT" }
  - { kind: sibling, file: Lib/Lib.cs, from: "10", to: "11" }
  - { kind: harmless, file: notes.txt, from: "one", to: "two" }
