# A tag such as v1.2.0 publishes the archives, their checksums, the packages and the Homebrew formula.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          install-only: true
      - run: sudo apt-get update && sudo apt-get install -y tmux
      - name: Follow a user of the archive and of the .deb
        run: .ci/archive
      - run: |
          goreleaser release --clean
          gh release upload "$GITHUB_REF_NAME" dist/homebrew/tmux-agent-state.rb
        env:
          GITHUB_TOKEN: ${{ github.token }}
