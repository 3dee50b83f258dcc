about: A script can read any file and any variable, so no change to one leaves its old output to be tested.
needs: [node]
framework: mocha
steps:
  - exec: mkdir -p link/src
  - exec: ln -s ../../shared link/src/shared
  - assay: run -C xml
    exit: 0
  - edit: { file: xml/schema.xml, from: "10", to: "99" }
  - assay: run -C xml
    native: npm test --prefix xml
    exit: 1
  - edit: { file: xml/schema.xml, from: "99", to: "10" }
  - assay: run -C hidden
    exit: 0
  - edit: { file: hidden/.config/limit.txt, from: "10", to: "99" }
  - assay: run -C hidden
    native: npm test --prefix hidden
    exit: 1
  - edit: { file: hidden/.config/limit.txt, from: "99", to: "10" }
  - assay: run -C link
    exit: 0
  - edit: { file: shared/limit.txt, from: "10", to: "99" }
  - assay: run -C link
    native: npm test --prefix link
    exit: 1
  - edit: { file: shared/limit.txt, from: "99", to: "10" }
  - assay: run -C sibling
    exit: 0
  - edit: { file: shared/limit.txt, from: "10", to: "99" }
  - assay: run -C sibling
    native: npm test --prefix sibling
    exit: 1
  - edit: { file: shared/limit.txt, from: "99", to: "10" }
  - assay: run -C env
    exit: 0
  - assay: run -C env
    env: { LIMIT: 99 }
    native: npm test --prefix env
    exit: 1
