# With changesets waiting, this opens a pull request that versions the packages. Once that is
# merged, it publishes them.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  release:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
      # Trusted publishing: pnpm trades this job's identity for a short-lived token.
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Record this repository in each package, for trusted publishing and the README's links
        run: |
          for package in packages/*; do
            npm pkg set --prefix "$package" repository.type=git \
              "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" \
              "repository.directory=$package"
          done
      - run: ./scripts/pnpm install --frozen-lockfile
      - uses: changesets/action@v2
        with:
          version-script: ./scripts/pnpm changeset version
          publish-script: ./scripts/pnpm release
          commit-message: Version the packages
          pr-title: Version the packages
