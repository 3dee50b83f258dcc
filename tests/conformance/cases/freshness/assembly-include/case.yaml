about: What assembly includes from another folder is an input, though Go's own cache misses it.
needs: [go]
framework: go
steps:
  - assay: run
    exit: 0
  - edit: { file: inc/limit.h, from: "10", to: "11" }
  - assay: run
    exit: 1
    prints: [got 11]
