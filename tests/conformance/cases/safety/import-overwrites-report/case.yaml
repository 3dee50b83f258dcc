about: In `import --junit *.xml` the first report becomes the output, so import replaces only its own.
steps:
  - { assay: import --junit a.xml b.xml, exit: 2, prints: that assay wrote, keeps: a.xml }
  - { assay: import a.xml b.xml --junit all.xml, exit: 0 }
  - { assay: import a.xml --junit all.xml, exit: 0, files: { all.xml: { lacks: second } } }
  - exec: ln all.xml twin.xml
  - { assay: import a.xml all.xml --junit twin.xml, exit: 2, prints: would overwrite, keeps: twin.xml }
