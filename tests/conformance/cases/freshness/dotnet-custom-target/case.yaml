about: A file that a custom target reads is an input of the build. One that nothing opens affects no test.
needs: [dotnet, git]
framework: dotnet
slow: true
steps:
  - write: { .gitignore: "bin\nobj\n", notes.txt: one }
  - commit: first
  - assay: run
    exit: 0
  - write: { notes.txt: two }
  - assay: run --affected
    exit: 0
    prints: [No test is affected]
  - write: { shared/limit.txt: "11" }
  - assay: run
    native: dotnet test Demo.Tests
    exit: 1
  - write: { shared/limit.txt: "10" }
  - assay: run
    exit: 0
  - write: { shared/limit.txt: "12" }
  - assay: run --affected
    native: dotnet test Demo.Tests
    exit: 1
