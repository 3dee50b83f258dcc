about: A Catch2 case that redirects its output, or whose child exits, passes as it does under CTest.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::unit::plain": passed
      "cmake:.::unit::plain::part": passed
      "cmake:.::unit::forks": passed
      "cmake:.::unit::captures": passed
      "cmake:.::whole::plain": passed
      "cmake:.::whole::plain::part": passed
      "cmake:.::whole::forks": passed
      "cmake:.::whole::captures": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
      verdicts: null
  - edit: { file: captures.cpp, from: "== 0", to: "== 1" }
  - edit: { file: forks.cpp, from: fork() == 0, to: "true || fork() == 0" }
  - { assay: run captures.cpp:16, exit: 0, summary: { failed: 0, errored: 0 }, omits: ["::errors"], prints: ["::output"] }
  - assay: run captures.cpp:15
    exit: 1
    prints: ["at captures.cpp:20", "0 == 1", 2 failed]
  - assay: run forks.cpp
    exit: 1
    verdicts:
      "cmake:.::unit::forks": errored:crash
      "cmake:.::whole::forks": errored:crash
