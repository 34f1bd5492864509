name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: lint, command: scripts/lint }
          # The conformance suites are not in the repository, so their cases are skipped.
          - { name: test, command: scripts/test }
          - { name: versions, command: scripts/versions }
          - { name: package, command: scripts/package }
    env:
      CCACHE_DIR: /var/cache/starql/ccache
      STARQL_CACHE: /var/cache/starql
    steps:
      - name: Install what the checkout and the caches need
        run: |
          apt-get update -qq
          apt-get install -qy --no-install-recommends bzip2 ca-certificates ccache curl git python3 zstd
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the released commits.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.name == 'lint' || matrix.name == 'versions'
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - uses: actions/cache@v4
        with:
          path: /var/cache/starql
          key: ${{ matrix.name }}-${{ github.sha }}
          restore-keys: ${{ matrix.name }}-
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        if: matrix.name == 'package'
        with:
          name: packages
          path: build/dist
