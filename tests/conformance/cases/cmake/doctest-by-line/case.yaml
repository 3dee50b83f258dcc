about: doctest's cases are listed before a build, and a line runs one of them.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: list
    exit: 0
    prints: [adds, subtracts]
  - assay: run unit.cpp:4
    exit: 0
    verdicts: { "cmake:.::unit::adds": passed }
    native:
      command: ctest --test-dir build -R adds
      prepare: [cmake -S . -B build, cmake --build build]
  - edit: { file: unit.cpp, from: 3 - 1, to: 3 - 2 }
  - edit: { file: unit.cpp, from: 1 + 1, to: 1 + 2 }
  - assay: run
    exit: 1
    verdicts: { "cmake:.::unit::adds": failed, "cmake:.::unit::subtracts": passed }
    native:
      command: ctest --test-dir build
      prepare: [cmake --build build]
