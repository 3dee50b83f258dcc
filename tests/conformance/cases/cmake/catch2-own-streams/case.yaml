about: A Catch2 case that redirects its output, or whose child exits, passes as it does under CTest.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::unit::forks": passed
      "cmake:.::unit::captures": passed
      "cmake:.::whole": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
      verdicts: null
  - edit: { file: forks.cpp, from: exit(0), to: exit(1) }
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::unit::forks": failed
      "cmake:.::unit::captures": passed
      "cmake:.::whole": failed
