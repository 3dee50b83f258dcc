about: In its own build folder, assay turns on the option that the tests are behind.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::fails": failed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build -DDEMO_BUILD_TESTS=ON, cmake --build ../build]
  - exec: cmake -S . -B build
  - assay: run
    exit: 3
    prints: [-DDEMO_BUILD_TESTS=ON]
