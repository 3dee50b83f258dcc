about: Every report keeps the whole of the first failure, whether a retry passes or fails.
needs: [go]
steps:
  - assay: run --retries 2 --junit r.xml
    env: { GITHUB_ACTIONS: "true" }
    exit: 1
    prints: &evidence [flaky printed 1, flaky failed 1, broken printed 1, broken failed 1, broken failed 3]
    files: { r.xml: { has: *evidence } }
  - { assay: import r.xml --junit again.xml, exit: 1, files: { again.xml: { has: *evidence } } }
  - exec: rm flaky broken
  - assay: run --retries 2
    exit: 1
    verdicts: { "go:.::TestFlaky": flaky, "go:.::TestBroken": failed }
    prints: *evidence
  - exec: rm flaky broken
  - assay: run --retries 1 --grep Flaky -q
    env: { GITHUB_ACTIONS: "true" }
    exit: 0
    prints: [flaky printed 1, "::warning file=a_test.go"]
