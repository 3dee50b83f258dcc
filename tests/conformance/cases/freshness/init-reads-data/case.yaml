about: A file that an imported package reads as it starts affects the test.
needs: [go, git]
framework: go
steps:
  - commit: first
  - assay: run
    exit: 0
  - write: { conf/rate.txt: "21" }
  - assay: run --since HEAD
    native: go test -count=1 ./...
    exit: 1
  - write: { conf/rate.txt: "20" }
  - assay: run
    exit: 0
  - write: { conf/rate.txt: "22" }
  - assay: run --affected
    native: go test -count=1 ./...
    exit: 1
