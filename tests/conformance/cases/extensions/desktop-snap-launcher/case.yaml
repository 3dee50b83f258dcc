about: A launcher is started by the name that it is given, and not by where its link leads.
needs: [node, npm]
env: { DISPLAY: ":unused" }
steps:
  - exec: mkdir -p snap/bin
  - exec: ln -s ../../usr/bin/snap snap/bin/code
  - assay: run
    native: npm test
    exit: 0
    summary: { passed: 1 }
