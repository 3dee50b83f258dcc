about: A script that a package imports from outside its folder, by an alias, affects its tests.
needs: [node, git]
framework: vitest
steps:
  - commit: first
  - edit: { file: shared/one.js, from: return 1, to: return 2 }
  - assay: run --since HEAD
    native: npm test
    exit: 1
  - edit: { file: shared/one.js, from: return 2, to: return 1 }
  - assay: run
    exit: 0
  - edit: { file: shared/one.js, from: return 1, to: return 2 }
  - assay: list
    exit: 0
    prints: [(stale)]
  - assay: run --affected
    native: npm test
    exit: 1
