about: A discovered case gets a fresh process, unless a setting shares one.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 1
    verdicts:
      "cmake:.::unit::Tax::Loads": passed
      "cmake:.::unit::Tax::OfHundred": failed
      "cmake:.::unit::Tax::OfFifty": failed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
  - write: { assay.toml: "[cmake]\nshare_process = true" }
  - assay: run
    exit: 0
    summary: { passed: 3 }
