needs: [node, git]
framework: mocha
setUp: [ln -s ../lib node_modules/shop-lib, ln -s ../linked app/linked]
native: [npm test --prefix app, npm test --prefix plain]
edits:
  - { kind: data, file: plain/limit.log, from: "10", to: "11" }
  - { kind: data, file: plain/.config/limit.txt, from: "10", to: "11" }
  - { kind: data, file: shared/child.md, from: "10", to: "11" }
  - { kind: data, file: plain/override.txt, text: "11" }
  - { kind: template, file: app/limit.html, from: "10", to: "11" }
  - { kind: generator's input, file: app/schema.xml, from: "10", to: "11" }
  - { kind: generator's input, file: shared/schema.txt, from: "10", to: "11" }
  - { kind: generator's input, file: tools/number.js, from: "+ 0", to: "+ 1" }
  - { kind: flag, env: { SHOP_BUILD: "11" } }
  - { kind: flag, env: { SHOP_MODE: "11" } }
  - { kind: flag, file: app/package.json, from: "build.js 10", to: "build.js 11" }
  - { kind: sibling, file: lib/index.js, from: "10", to: "11" }
  - { kind: sibling, file: lib/limit.json, from: "10", to: "11" }
  - { kind: sibling, file: linked/limit.js, from: "10", to: "11" }
  - { kind: sibling, file: plain/own.js, from: "10", to: "11" }
  - { kind: harmless, file: notes.txt, from: "one", to: "two" }
  - { kind: harmless, file: docs/new.md, text: new }
