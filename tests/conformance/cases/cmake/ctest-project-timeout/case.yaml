about: The project's limit holds for a test that has none of its own.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::too_slow": errored:timeout
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
