about: A program that does not compile errs only its own tests.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run --id cmake:.::alpha
    exit: 0
    verdicts: { "cmake:.::alpha": passed }
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::alpha": passed
      "cmake:.::broken": errored:build
      "cmake:.::omega": passed
    prints: [undeclared]
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build --target alpha omega]
