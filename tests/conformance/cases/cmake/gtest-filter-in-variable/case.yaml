about: GTEST_FILTER leaves cases out as under CTest, but a filter that leaves none is no pass.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    env: { GTEST_FILTER: -Gpu.* }
    exit: 0
    verdicts: { "cmake:.::unit::Cpu::Adds": passed }
    prints: [GTEST_FILTER is set to -Gpu.*]
    native: &ctest
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
      verdicts: null
  - { assay: run, exit: 1, native: *ctest }
  - { assay: run, env: { GTEST_FILTER: Nothing }, exit: 1 }
