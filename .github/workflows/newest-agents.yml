# Agents change their hooks and screens often. This finds out before users do.
name: newest agents

on:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  live:
    strategy:
      fail-fast: false
      matrix:
        agent: [claude, codex, gemini, opencode, pi]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false # the newest agents are code that nobody here has read
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: sudo apt-get update && sudo apt-get install -y tmux iproute2 openssh-server
      - name: Let the suite make its network namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: mkdir "$RUNNER_TEMP/traces"
      - run: >-
          go test -tags live -count=1 -timeout 50m -artifacts -outputdir "$RUNNER_TEMP/traces"
          ./test/live -run "Live/^$AGENT\$" -newest -must-isolate
        env:
          AGENT: ${{ matrix.agent }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: traces-${{ matrix.agent }}
          path: ${{ runner.temp }}/traces
