about: A gate that can judge nothing fails, and one with too few samples is refused before the run.
needs: [go]
env: { GOFLAGS: -benchtime=3x }
steps:
  - { assay: bench --save base.json, exit: 0 }
  - { assay: bench --save few.json --count 3, exit: 0 }
  - edit: { file: a_test.go, from: 1 * time, to: 50 * time }
  - { assay: bench --against base.json --gate 5 --count 3, exit: 2, prints: too few samples, omits: ns/op }
  - { assay: bench --against few.json --gate 5, exit: 2, prints: too few samples }
  - { assay: bench --against base.json --count 3, exit: 0 }
  - { assay: bench --against base.json --gate 5, exit: 1, prints: slower than baseline }
  - commit: Slow
  - { assay: bench --against-ref main --gate 5 --count 1, exit: 2, prints: too few samples }
  - edit: { file: a_test.go, from: 50 * time, to: 1 * time }
  - edit: { file: a_test.go, from: BenchmarkWait, to: BenchmarkRenamed }
  - { assay: bench --against base.json --gate 5, exit: 1, prints: the gate has judged nothing }
  - { assay: bench --against-ref main --gate 5, exit: 1, prints: the gate has judged nothing }
  - write: { .gotest.yml: "bench: { baseline: missing.json, gate: 5 }" }
  - { assay: bench, exit: 1, prints: the gate has judged nothing }
  - edit: { file: a_test.go, from: "for i", to: "b.Skip(); for i" }
  - { assay: bench --against base.json --gate 5, exit: 1, prints: the gate has judged nothing }
