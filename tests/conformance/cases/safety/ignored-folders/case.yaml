about: >
  An ignored folder hides only a separate project: not a package of the module, nor what git tracks
  in spite of a pattern. The user's own patterns count too.
needs: [go]
framework: go
steps:
  - write:
      .gitignore: "generated/\ntools/\nscratch/\n"
      ../config/git/ignore: "mine/\n"
      generated/a_test.go: &test "package m\nimport \"testing\"\nfunc TestA(t *testing.T) {}\n"
      scratch/a_test.go: *test
      scratch/go.mod: "module scratch\n"
      mine/a_test.go: *test
      mine/go.mod: "module mine\n"
  - commit: First
  - assay: run
    native: go test ./...
    exit: 0
    verdicts: { "go:.::TestA": passed, "go:generated::TestA": passed }
  - { assay: run, in: scratch, exit: 0, verdicts: { "go:.::TestA": passed }, files: { scratch/.assay/.gitignore: { has: "*" } } }
  - write: { tools/a_test.go: *test, tools/go.mod: "module tools\n" }
  - exec: git add --force tools
  - assay: run
    exit: 0
    verdicts: { "go:.::TestA": passed, "go:generated::TestA": passed, "go:tools::TestA": passed }
  - edit: { file: mine/a_test.go, from: "{}", to: "{ t.Fail() }" }
  - { assay: run mine, exit: 1 }
  - { assay: run --failed, exit: 1, verdicts: { "go:mine::TestA": failed } }
