about: CTest's patterns also match what a test's child prints after the test has exited.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts: { "cmake:.::passes": passed, "cmake:.::fails": failed, "cmake:.::skips": skipped }
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
