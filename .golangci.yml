version: "2"
run:
  build-tags: [live]
linters:
  enable: [errorlint, misspell, unconvert, unparam, usestdlibvars, nolintlint, depguard, forbidigo, gocyclo]
  settings:
    gocyclo:
      min-complexity: 15
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print(|f|ln)|os\.Stdout)$
          msg: print to command.OutOrStdout(), so that output which is lost is an error
    depguard: # imports go one way: cmd → adapters → core → tmux
      rules:
        adapters:
          files: ["**/adapters/**"]
          deny: [{ pkg: tmux-agent-state/cmd }]
        core:
          files: ["**/core/**"]
          deny: [{ pkg: tmux-agent-state/cmd }, { pkg: tmux-agent-state/adapters }]
        tmux:
          files: ["**/tmux/*.go"]
          deny: [{ pkg: tmux-agent-state }]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^cmd/agent-state/internal/
      - linters: [gocyclo] # the rules that decide a state must stay easy to follow
        path-except: ^core/decide/state/
