about: A folder that an included script adds is no second project.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::plain": passed
      "cmake:.::helped": passed
    native:
      command: ctest --test-dir ../build
      prepare: [cmake -S . -B ../build, cmake --build ../build]
