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
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - if: runner.os == 'macOS'
        run: brew install tmux neovim
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux neovim dbus-daemon
      - run: go vet ./...
      - run: go test ./...
