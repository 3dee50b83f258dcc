about: A sanitizer's report is never retried into a pass, while a plain failure beside it is.
needs: [cmake]
framework: ctest
steps:
  - assay: run --retries 2
    native:
      prepare: [cmake -S . -B ../build, cmake --build ../build]
      command: ctest --test-dir ../build
      # ctest does not retry here.
      verdicts: { "cmake:.::overflow": failed, "cmake:.::undefined": failed, "cmake:.::plain": failed }
    exit: 1
    verdicts: { "cmake:.::overflow": failed, "cmake:.::undefined": failed, "cmake:.::plain": flaky }
    prints: [AddressSanitizer, signed integer overflow]
