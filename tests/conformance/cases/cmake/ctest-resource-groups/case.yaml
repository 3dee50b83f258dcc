about: A test is told its resources.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::gets_a_slot": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
