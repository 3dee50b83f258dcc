# Four shards, and a job that merges them. Keep it as .github/workflows/test.yml.
name: Test
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # One job fetches the timings, so that no two shards can get different ones.
  timings:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/cache/restore@v5
        with:
          path: timings.jsonl
          key: timings-${{ github.run_id }}
          restore-keys: timings-
      - run: test -e timings.jsonl || echo '{"type":"summary"}' > timings.jsonl
      - uses: actions/upload-artifact@v6
        with:
          name: timings
          path: timings.jsonl
          overwrite: true

  shard:
    needs: timings
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      # Set up your project's toolchain here.
      - &install
        name: Install assay
        env:
          PACKAGE: ${{ vars.ASSAY_DEB_URL }}
        run: curl -fsSL -o /tmp/assay.deb "$PACKAGE" && sudo dpkg -i /tmp/assay.deb
      - uses: actions/download-artifact@v7
        with:
          name: timings
      - env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: assay run --ci --shard "$SHARD/$SHARDS" --timings timings.jsonl --json > "shard-$SHARD.jsonl"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.jsonl
          overwrite: true

  # Require this job: it fails if a test did, and if a shard is missing.
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - *install
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
      # The shards have made the annotations already.
      - run: GITHUB_ACTIONS=false assay import shard-*.jsonl --junit report.xml
      - if: github.ref == 'refs/heads/main'
        run: cat shard-*.jsonl > timings.jsonl
      - if: github.ref == 'refs/heads/main'
        uses: actions/cache/save@v5
        with:
          path: timings.jsonl
          key: timings-${{ github.run_id }}
