about: CTest's passes, failures, skips and disabled tests.
needs: [cmake]
framework: ctest
steps:
  - assay: run
    native: { prepare: [cmake -S . -B ../build], command: ctest --test-dir ../build }
    exit: 1
    verdicts:
      cmake:.::passes: passed
      cmake:.::fails: failed
      cmake:.::skips: skipped
      cmake:.::disabled: skipped
