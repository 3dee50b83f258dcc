about: Tests run one at a time unless something says otherwise.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::writes_red": passed
      "cmake:.::writes_blue": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
