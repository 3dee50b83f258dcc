about: Vitest 3 gives its own verdicts.
framework: vitest
packages: older
steps:
  - assay: run
    native: npm test
    exit: 1
    verdicts:
      "js:.::a.test.js::s::ok": passed
      "js:.::a.test.js::s::bad": failed
      "js:.::a.test.js::s::off": skipped
      "js:.::a.test.js::s::row 1": passed
      "js:.::a.test.js::s::row 2": passed
      "js:.::a.test.js::h::x": failed
