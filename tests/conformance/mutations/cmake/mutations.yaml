needs: [cmake, cc, git]
framework: ctest
prepare: [cmake -S app -B ../build, cmake --build ../build]
native: [ctest --test-dir ../build]
edits:
  - { kind: data, file: app/limit.log, from: "10", to: "11" }
  - { kind: data, file: .config/limit.txt, from: "10", to: "11" }
  - { kind: data, file: shared/child.md, from: "10", to: "11" }
  - { kind: data, file: app/override.txt, text: "11" }
  - { kind: template, file: app/limit.h.tmpl, from: "10", to: "11" }
  - { kind: template, file: app/copied.html, from: "10", to: "11" }
  - { kind: generator's input, file: shared/schema.xml, from: "10", to: "11" }
  - { kind: generator's input, file: tools/generate.sh, from: "+ 0", to: "+ 1" }
  - { kind: flag, file: app/CMakeLists.txt, from: "LIMIT=10", to: "LIMIT=11" }
  - { kind: flag, env: { SHOP_MODE: "11" } }
  - { kind: sibling, file: lib/limit.c, from: "10", to: "11" }
  - { kind: sibling, file: lib/.include/limit.inc, from: "10", to: "11" }
  - { kind: sibling, file: app/own.c, from: "10", to: "11" }
  - { kind: harmless, file: notes.txt, from: "one", to: "two" }
  - { kind: harmless, file: docs/new.md, text: new }
