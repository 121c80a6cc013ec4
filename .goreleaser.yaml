# Builds the release archives: goreleaser release --snapshot --clean
version: 2
project_name: tmux-agent-state

builds:
  - &program
    id: agent-report
    main: ./cmd/agent-report
    binary: bin/agent-report
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - { <<: *program, id: agent-state, main: ./cmd/agent-state, binary: bin/agent-state, ldflags: ["-s -w -X main.version={{ .Version }}"] }
  - { <<: *program, id: agent-heartbeat, main: ./cmd/agent-heartbeat, binary: bin/agent-heartbeat }
  - { <<: *program, id: agent-alert, main: ./cmd/agent-alert, binary: bin/agent-alert }
  - { <<: *program, id: agent-hook-claude, main: ./cmd/agent-hook-claude, binary: bin/agent-hook-claude }
  - { <<: *program, id: agent-hook-codex, main: ./cmd/agent-hook-codex, binary: bin/agent-hook-codex }
  - { <<: *program, id: agent-hook-gemini, main: ./cmd/agent-hook-gemini, binary: bin/agent-hook-gemini }
  - { <<: *program, id: agent-hook-generic, main: ./cmd/agent-hook-generic, binary: bin/agent-hook-generic }
  - { <<: *program, id: agent-hook-opencode, main: ./cmd/agent-hook-opencode, binary: bin/agent-hook-opencode }
  - { <<: *program, id: agent-hook-pi, main: ./cmd/agent-hook-pi, binary: bin/agent-hook-pi }

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files: [install.sh, uninstall.sh, agent-state.tmux, scripts/run.sh, LICENSE, README*, CHANGELOG.md, docs/*]

snapshot:
  version_template: 0.0.0-snapshot

# The archives end up in dist/. Nothing is published from here.
release:
  disable: true
changelog:
  disable: true
