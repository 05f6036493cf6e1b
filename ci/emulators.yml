# Runs the cases of each target on its emulator, holds them to the baseline, and publishes the
# dashboard on GitHub Pages. To use it, copy it to .github/workflows/.
name: Emulators

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  cases:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [gba, atari-st, atari-ste, dreamcast, symbian, symbian-v4t, cortex-m0, cortex-m4, pico]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tinpan
          key: tools-${{ matrix.target }}-${{ hashFiles('tools/build/src/setup/**') }}
      - run: cargo xtask hil --target "$TARGET"
      - run: cargo xtask gate
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.target }}
          path: target/hil/results.json

  page:
    needs: cases
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: target/parts
      # A cache is never replaced, so each run saves its own and starts from the latest.
      - uses: actions/cache@v4
        with:
          path: target/history.jsonl
          key: history-${{ github.run_id }}
          restore-keys: history-
      - run: cargo xtask merge target/parts/*/results.json --out target/site --history target/history.jsonl
      - run: cat target/site/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site

  publish:
    needs: page
    if: ${{ !cancelled() && needs.page.result == 'success' && github.event_name == 'push' }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    concurrency: pages
    steps:
      - uses: actions/deploy-pages@v4
