# Builds the archives, the packages and the Homebrew formula in dist/: goreleaser release --snapshot --clean
version: 2
project_name: tmux-agent-state

before:
  hooks:
    - env CGO_ENABLED=0 go run -trimpath cmd/agent-state/share.go bin/share
    - gzip -9nkf bin/share/agent-state.1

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
  - <<: *program
    id: agent-state
    main: ./cmd/agent-state
    binary: bin/agent-state
    flags: [-trimpath, -buildvcs=auto] # in a clone with no origin, only Go knows the commit
    ldflags: ['-s -w -X main.version={{ if not .IsSnapshot }}{{ .Tag }}{{ else if .GitURL }}{{ .Summary }}{{ end }}']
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
    files:
      - install.sh
      - uninstall.sh
      - agent-state.tmux
      - agents.conf
      - scripts/*
      - LICENSE
      - README*
      - CHANGELOG.md
      - docs/*
      - { src: bin/share/agent-state.1, dst: share/agent-state.1 }
      - { src: "bin/share/*sh", dst: share }

# A package has bin/ and, beside it, agents.conf under the name packaged.conf. By that the programs know to run in place.
nfpms:
  - formats: [deb, rpm]
    description: &description Shows on tmux's tabs which AI agent needs you
    # The origin's web page. It is empty in a clone that has no origin on a server.
    homepage: &homepage >-
      {{ $url := trimsuffix .GitURL ".git" }}{{ if filter $url "^git@" }}{{ $url = print "ssh://" (replace $url ":" "/") }}{{ end }}
      {{- filter (replace $url "ssh://git@" "https://") "^https?://" }}
    maintainer: The tmux-agent-state authors
    license: MIT
    section: utils
    bindir: /usr/lib/tmux-agent-state
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: agents.conf, dst: /usr/lib/tmux-agent-state/packaged.conf }
      - { src: ../lib/tmux-agent-state/bin/agent-state, dst: /usr/bin/agent-state, type: symlink, file_info: { mode: 0777 } }
      - { src: ../lib/tmux-agent-state/bin/agent-report, dst: /usr/bin/agent-report, type: symlink, file_info: { mode: 0777 } }
      - { src: bin/share/agent-state.1.gz, dst: /usr/share/man/man1/agent-state.1.gz }
      - { src: bin/share/agent-state.bash, dst: /usr/share/bash-completion/completions/agent-state }
      - { src: bin/share/agent-state.fish, dst: /usr/share/fish/vendor_completions.d/agent-state.fish }
      - { src: bin/share/agent-state.zsh, dst: /usr/share/zsh/vendor-completions/_agent-state, packager: deb }
      - { src: bin/share/agent-state.zsh, dst: /usr/share/zsh/site-functions/_agent-state, packager: rpm }
      - { src: LICENSE, dst: /usr/share/doc/tmux-agent-state/copyright }
      - { src: README.md, dst: /usr/share/doc/tmux-agent-state/README.md }
      - { src: docs, dst: /usr/share/doc/tmux-agent-state/docs }
      - { dst: /usr/lib/tmux-agent-state, type: dir, packager: rpm }
      - { dst: /usr/lib/tmux-agent-state/bin, type: dir, packager: rpm }
    overrides:
      deb: { dependencies: ["tmux (>= 3.2)"] }
      rpm: { dependencies: ["tmux >= 3.2"] }

# The formula is only written, to dist/homebrew/. With no such origin, it names the archives in dist/.
brews:
  - skip_upload: true
    repository: { name: unused } # without a name, goreleaser writes none
    description: *description
    homepage: *homepage
    license: MIT
    url_template: >-
      {{ $url := trimsuffix .GitURL ".git" }}{{ if filter $url "^git@" }}{{ $url = print "ssh://" (replace $url ":" "/") }}{{ end }}
      {{- with filter (replace $url "ssh://git@" "https://") "^https?://" }}{{ . }}/releases/download/{{ $.Tag }}
      {{- else }}file://{{ .Env.PWD }}/dist{{ end }}/{{ .ArtifactName }}
    dependencies: [{ name: tmux }]
    install: |
      libexec.install "bin", "agents.conf" => "packaged.conf"
      bin.install_symlink libexec/"bin/agent-state", libexec/"bin/agent-report"
      man1.install "share/agent-state.1"
      bash_completion.install "share/agent-state.bash" => "agent-state"
      zsh_completion.install "share/agent-state.zsh" => "_agent-state"
      fish_completion.install "share/agent-state.fish"
    caveats: |
      To set it up, run: agent-state install --found
      Before you remove it, run: agent-state uninstall
    test: |
      assert_match version.to_s, shell_output("#{bin}/agent-state --version")

snapshot:
  version_template: 0.0.0-snapshot

# Without --snapshot, all of that is published as a release of the origin.
release:
  prerelease: auto
changelog:
  disable: true
