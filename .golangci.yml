version: "2"
run:
  build-tags: [live]
linters:
  enable: [errorlint, misspell, unconvert, unparam, usestdlibvars, nolintlint]
  exclusions:
    presets: [std-error-handling]
