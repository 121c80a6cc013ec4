#!/bin/sh
# Builds the programs, unless this is a release archive, and installs them. See ./install.sh --help.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

if [ -f "$here/go.mod" ]; then
	if ! command -v go >/dev/null 2>&1; then
		echo "install.sh: Go is needed to build from source. Install Go, or use a release archive, which needs none." >&2
		exit 1
	fi
	(cd "$here" && CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w' -o bin/ ./cmd/...)
fi
exec "$here/bin/agent-state" install "$@"
