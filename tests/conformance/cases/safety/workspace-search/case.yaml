about: Without assay.toml, the workspace is the repository, or else the outermost project.
needs: [go]
steps:
  - { assay: list --ids, in: api/inner, exit: 0, prints: "go:inner::TestA" }
  - exec: rm -r api/.assay
  - commit: First
  - { assay: list --ids, in: api/inner, exit: 0, prints: "go:api/inner::TestA", absent: api/.assay }
  # The workspace does not search there, so this project stands alone.
  - { assay: list --ids, in: api/testdata/sample, exit: 0, prints: "go:.::TestA" }
  - { assay: list --ids, in: api/testdata, exit: 0, prints: "go:sample::TestA" }
  # A mere subfolder stays its project's, but an editor that has opened the project shares its store.
  - { assay: -C api/inner list, exit: 0 }
  - { assay: list --ids, in: api/inner, exit: 0, prints: "go:api/inner::TestA" }
  - { assay: -C api list, exit: 0 }
  - { assay: list --ids, in: api/inner, exit: 0, prints: "go:inner::TestA" }
  # A path above the workspace holds more than it does.
  - { assay: run .., in: api, exit: 2, prints: is outside the workspace }
  - write: { assay.toml: "retries = 'many'" }
  - { assay: list, in: api/inner, exit: 2, prints: "project, assay.toml:1" }
