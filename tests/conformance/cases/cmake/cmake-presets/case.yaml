about: The only presets give their variables and their filter.
needs: [cmake, ctest]
framework: ctest
steps:
  - assay: run
    exit: 0
    verdicts:
      "cmake:.::has_cache_value": passed
      "cmake:.::has_variable": passed
    native:
      command: ctest --preset default
      prepare: [cmake --preset default]
