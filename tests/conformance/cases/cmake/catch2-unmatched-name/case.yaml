about: A name that CMake's lists mangle, so that Catch2 matches nothing, is never a pass.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::unit::adds": passed
      "cmake:.::unit::subtracts": failed
      "cmake:.::unit::range [0, 1)": failed
      "cmake:.::unit::after the range": failed
    native:
      command: ctest --test-dir build
      prepare: [cmake -S . -B build, cmake --build build]
      # CTest joins the last two names, runs neither case, and fails only `subtracts`.
      exit: 8
      verdicts: null
  - assay: run --grep range
    exit: 1
    summary: { passed: 0, failed: 2 }
