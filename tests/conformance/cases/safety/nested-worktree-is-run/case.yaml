about: A project of its own in a folder that git ignores runs only when it is selected.
needs: [go]
framework: go
steps:
  - commit: First
  - exec: git worktree add --quiet worktrees/f -b f
  - edit: { file: worktrees/f/a/a.go, from: return 1, to: return 2 }
  - { assay: run, native: go test ./..., exit: 0, verdicts: { "go:a::TestF": passed } }
  - { assay: run ., exit: 0, verdicts: { "go:a::TestF": passed } }
  - { assay: run worktrees/f, exit: 1, verdicts: { "go:worktrees/f/a::TestF": failed } }
  - { assay: doctor, exit: 0, prints: worktrees (git ignores it }
  - { assay: list worktrees/f --failed, exit: 0, prints: TestF }
  - { assay: run, in: worktrees/f/a, exit: 1, verdicts: { "go:a::TestF": failed } }
