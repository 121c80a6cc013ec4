name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade tests build the last release
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - if: runner.os == 'macOS'
        run: brew install tmux neovim fish
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux neovim dbus-daemon zsh fish
      - run: go vet ./...
      - run: go test ./...
        env:
          UPGRADE: 1
