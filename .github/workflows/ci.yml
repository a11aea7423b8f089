name: CI

on:
  pull_request:
  # The release workflow runs this on every push to main.
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      # It fetches Ollama, Python and Node 20.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          # The runner lacks the public data sets, so their tests are skipped. See CONTRIBUTING.md.
          TEST_DATA_DIR: ""
