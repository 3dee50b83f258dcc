about: assay does not take over a folder that holds other files, and in its own removes only what it made.
needs: [go]
steps:
  - exec: touch -d 2001-01-01 scratch/runs/experiment-1 scratch/output/report.txt
  - assay: run
    env: { ASSAY_STATE_DIR: scratch }
    native: go test ./...
    exit: 0
    prints: it holds other files
    keeps: scratch
  - { assay: doctor, env: { ASSAY_STATE_DIR: scratch }, exit: 2, keeps: scratch }
  - { assay: run, env: { ASSAY_STATE_DIR: . }, exit: 0, absent: [store.db, .gitignore, .assay] }
  - write: { ../data/store.db: the database of another program }
  - { assay: run, env: { ASSAY_STATE_DIR: ../data }, exit: 0, keeps: ../data }
  - { assay: run, exit: 0, omits: warning }
  - exec: cp -a scratch/runs scratch/output .assay
  - { assay: run, exit: 0, keeps: [.assay/runs/experiment-1, .assay/output] }
