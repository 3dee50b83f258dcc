about: A breached gate never saves over its own baseline, under any name.
needs: [go]
env: { GOFLAGS: -benchtime=3x }
steps:
  - { assay: bench --save base.json, exit: 0 }
  - commit: Fast
  - edit: { file: a_test.go, from: 1 * time, to: 50 * time }
  - exec: ln -s base.json link.json
  - { assay: bench --against base.json --save base.json --gate 5, exit: 2, keeps: base.json }
  - { assay: bench --against base.json --save link.json --gate 5, exit: 2, keeps: base.json }
  - write: { .gotest.yml: "bench: { baseline: base.json, gate: 5 }" }
  - { assay: bench --save --gate 5, exit: 2, keeps: base.json }
  - { assay: bench --against-ref main --save, exit: 1, prints: is left as it is, keeps: base.json }
  - { assay: bench --against --save new.json, exit: 1, files: { new.json: { has: BenchmarkWait } } }
