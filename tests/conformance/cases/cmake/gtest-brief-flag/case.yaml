about: GoogleTest's own flags change no verdict.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::unit::Sum::One": passed
      "cmake:.::unit::Sum::Two": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
