about: A sanitizer's report counts though the excerpt of the output lacks it.
needs: [cmake]
steps:
  - { assay: run --retries 1, exit: 1, verdicts: { "cmake:.::noisy": failed } }
