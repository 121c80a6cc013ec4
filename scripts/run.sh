#!/bin/sh
# Runs this folder's agent-state. A release archive has it in bin/; in the source it is built first.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/.."
bin=$PWD/bin

if [ -f go.mod ]; then
	if ! command -v go >/dev/null 2>&1; then
		echo "tmux-agent-state needs Go to build from source. Install Go, or use a release archive, which needs none." >&2
		exit 1
	fi
	if ! mkdir -p "$bin/.tmp" 2>/dev/null || [ ! -w "$bin/.tmp" ]; then
		bin=$(mktemp -d)
		trap 'rm -rf "$bin"' EXIT
		mkdir "$bin/.tmp"
	fi
	[ -x "$bin/agent-state" ] || echo "Building..."
	version=$([ -e .git ] && git describe --tags --always 2>/dev/null) || version=
	# With its scratch folder on the same disk, Go puts each program in place in one step, so two builds can run at once.
	CGO_ENABLED=0 GOTMPDIR=$bin/.tmp go build -trimpath -buildvcs=false -ldflags='-s -w' \
		-ldflags="./cmd/agent-state=-s -w -X main.version=$version" -o "$bin/" ./cmd/...
elif ! "$bin/agent-state" --version >/dev/null 2>&1; then
	if xattr -p com.apple.quarantine "$bin/agent-state" >/dev/null 2>&1; then
		echo "macOS has quarantined this download. If you trust it, run this and try again: xattr -dr com.apple.quarantine \"$PWD\"" >&2
	else
		echo "$bin/agent-state does not run here. Is this the archive for $(uname -sm)?" >&2
	fi
	exit 1
fi
"$bin/agent-state" "$@"
