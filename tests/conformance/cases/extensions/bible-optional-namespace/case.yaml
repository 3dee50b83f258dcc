about: The app attaches api.apps only with its permission, and tells authors to test for it.
steps:
  - assay: smoke
    exit: 0
  - edit: { file: main.js, from: "if (api.apps) ", to: "" }
  - assay: smoke
    exit: 1
    prints: ["api.apps is undefined without the permission ui:contribute-app"]
  - edit: { file: extension.json, from: '"permissions": []', to: '"permissions": ["ui:contribute-app"]' }
  - assay: smoke
    exit: 0
