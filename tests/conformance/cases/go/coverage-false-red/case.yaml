about: Coverage runs the tests of a package in one process, so one can use what another has left.
needs: [go]
framework: go
steps:
  - assay: run --coverage
    native: go test -cover .
    exit: 0
    verdicts: { "go:.::TestRegister": passed, "go:.::TestCount": passed }
  - { assay: coverage --format go, exit: 0, prints: ["mode: set\n", "/r.go:5.25,5.53 1 1\n"] }
  - { assay: run --per-test, exit: 0, prints: [TestCount ends differently when it runs alone, 100.0%] }
  - edit: { file: r.go, from: return len(names), to: return len(names) + 0 }
  # By function, TestCount would run without TestRegister.
  - assay: run --affected
    exit: 0
    verdicts: { "go:.::TestRegister": passed, "go:.::TestCount": passed }
  # It passes either way, and reaches Late only after the other test.
  - edit: { file: r.go, from: "func Count", to: "func Late() int { return 1 }\nfunc Count" }
  - edit: { file: r_test.go, from: "Count() != 1", to: "Count() == 1 && Late() != 1" }
  - { assay: run --per-test, exit: 0, omits: ends differently }
  - edit: { file: r.go, from: return 1, to: return 2 }
  - { assay: run --affected, native: go test ., exit: 1 }
