about: The checkout of another revision lies where no tool of the project finds its tests.
needs: [go]
framework: vitest
env: { GOFLAGS: -benchtime=1x }
steps:
  - commit: A wrong sum
  - edit: { file: sum.test.js, from: toBe(3), to: toBe(2) }
  - { assay: bench --against-ref main --count 1, exit: 0 }
  - assay: run
    native: npm test
    exit: 0
    verdicts: { "js:.::sum.test.js::sum": passed }
  # CI jobs often keep the user's cache in the checkout.
  - assay: bench --against-ref main --count 1
    env: { XDG_CACHE_HOME: "{project}/.cache", TMPDIR: "{project}/.." }
    exit: 0
  - assay: run
    native: npm test
    exit: 0
    verdicts: { "js:.::sum.test.js::sum": passed }
