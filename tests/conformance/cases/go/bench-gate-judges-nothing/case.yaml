about: A sub-benchmark is found in gotest's baselines, by its path or by the last part that older ones have.
needs: [go]
framework: go
env: { GOFLAGS: -benchtime=5x }
steps:
  - { assay: bench --against gotest.json --gate 5, exit: 1, prints: slower than baseline }
  - { assay: bench --against short-name.json --gate 5, exit: 1, prints: slower than baseline }
  - { assay: bench --against short-name.json --gate 5 --count 3, exit: 2, prints: too few samples }
  - assay: bench --save own.json --count 1
    exit: 0
    files: { own.json: { has: '"name":"BenchmarkParse/small"' } }
