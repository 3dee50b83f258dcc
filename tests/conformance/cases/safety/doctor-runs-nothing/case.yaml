about: doctor starts no program that the workspace names, nor lets it preload one.
needs: [go]
steps:
  - write:
      assay.toml: |
        [env]
        GOROOT = "/proc/self/cwd"
        NODE_OPTIONS = "--no-such-option"
  - { assay: doctor, exit: 0, prints: [is not tried, "ok      v"], absent: bin/go.started }
  - exec: rm assay.toml
  - { assay: doctor, env: { GOROOT: "{project}" }, exit: 0, prints: is not tried, absent: bin/go.started }
