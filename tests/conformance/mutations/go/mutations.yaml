needs: [go, git]
framework: go
native: [go test ./...]
edits:
  - { kind: data, file: read/testdata/limit.txt, from: "10", to: "11" }
  - { kind: data, file: .config/limit.txt, from: "10", to: "11" }
  - { kind: data, file: shared/start.txt, from: "10", to: "11" }
  - { kind: data, file: shared/child.log, from: "10", to: "11" }
  - { kind: data, file: read/override.txt, text: "11" }
  - { kind: data, file: shared/marker }
  - { kind: template, file: page/page.html, from: "10", to: "11" }
  - { kind: template, file: page/parts/embedded.tmpl, from: "10", to: "11" }
  - { kind: generator's input, file: generated/schema.xml, from: "10", to: "11" }
  - { kind: generator's input, file: tools/gen/main.go, from: "+ 0", to: "+ 1" }
  - { kind: flag, env: { GOFLAGS: -tags=strict } }
  - { kind: flag, env: { SHOP_MODE: "11" } }
  - { kind: sibling, file: lib/lib.go, from: "10", to: "11" }
  - { kind: sibling, file: lib/limit.txt, from: "10", to: "11" }
  - { kind: sibling, file: files/files.go, from: "text)", to: "text) + \"1\"" }
  - { kind: harmless, file: notes.txt, from: "one", to: "two" }
  - { kind: harmless, file: docs/new.md, text: new }
