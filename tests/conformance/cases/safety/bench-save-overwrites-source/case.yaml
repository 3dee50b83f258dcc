about: --save replaces only a baseline, whatever words another file holds.
needs: [go]
env: { GOFLAGS: -benchtime=10x }
steps:
  - { assay: bench --save db_test.go, exit: 2, prints: is not a baseline, keeps: db_test.go }
  - write: { other.json: '{"schemaVersion": 1, "rows": [' }
  - { assay: bench --save other.json, exit: 2, keeps: other.json }
  - { assay: bench --count 1 --save base.json, exit: 0 }
  - exec: truncate --size 150 base.json
  - { assay: bench --count 1 --save base.json, exit: 0, files: { base.json: { has: samples } } }
  - exec: chmod 444 base.json
  - { assay: bench --save base.json, exit: 2, prints: read-only, keeps: base.json }
  - { assay: bench --count 1 --save /dev/stdout, exit: 0, prints: '"goos":"linux"' }
