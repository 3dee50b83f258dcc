about: What cgo includes from another folder is an input, though Go's own cache misses it.
needs: [go, gcc]
framework: go
env: { CGO_ENABLED: 1, CC: gcc }
steps:
  - assay: run
    exit: 0
  - edit: { file: inc/limit.h, from: "10", to: "11" }
  - assay: run
    exit: 1
    prints: [got 11]
  - write:
      {
        inc/limit.h: '#include "../deep/more.inc"',
        deep/more.inc: "#define LIMIT 10",
      }
  - assay: run
    exit: 0
  - edit: { file: deep/more.inc, from: "10", to: "12" }
  - assay: run --affected
    exit: 1
    prints: [got 12]
  # The go command's cache outlives the state folder.
  - exec: rm -r .assay
  - edit: { file: deep/more.inc, from: "12", to: "13" }
  - assay: run
    exit: 1
    prints: [got 13]
