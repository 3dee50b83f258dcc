about: API 0.2.1 has api.apps.onVisibilityChanged.
steps:
  - assay: smoke
    exit: 0
    prints: ["event:apps.onVisibilityChanged"]
    omits: [warning]
