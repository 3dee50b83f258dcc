about: The TIMEOUT of a program is for all of its cases together.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::unit::Slow::A": passed
      "cmake:.::unit::Slow::B": errored:timeout
      "cmake:.::unit::Slow::C": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
      # CTest gives up at the limit, and knows only the program.
      verdicts: { "cmake:.::unit": failed }
