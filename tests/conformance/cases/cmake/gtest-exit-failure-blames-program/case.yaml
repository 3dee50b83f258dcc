about: A leak is charged to its case.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::unit::Memory::Tidy": passed
      "cmake:.::unit::Memory::Leaks": errored:crash
      "cmake:.::unit::Memory::AlsoTidy": passed
    prints: [LeakSanitizer]
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
