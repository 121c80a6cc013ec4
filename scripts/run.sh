#!/bin/sh
# Runs this folder's agent-state. A release archive has it in bin/. In the source it is built first, or else downloaded.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/.."
bin=$PWD/bin

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# Returns 1, with the reason in $why, if there is no Go that can build this module. Any other failure ends the script.
build() {
	why="Go is not on your PATH"
	command -v go >/dev/null 2>&1 || return 1
	[ -x "$bin/agent-state" ] || echo "Building..."
	mkdir -p "$bin/.tmp"
	version=$([ -e .git ] && git describe --tags --always 2>/dev/null) || version=
	# With its scratch folder on the same disk, Go puts each program in place in one step, so two builds can run at once.
	errors=$(CGO_ENABLED=0 GOTMPDIR=$bin/.tmp go build -trimpath -buildvcs=false -ldflags='-s -w' \
		-ldflags="./cmd/agent-state=-s -w -X main.version=$version" -o "$bin/" ./cmd/... 2>&1) && return
	# A Go that is too old, and cannot get a newer toolchain, refuses go.mod itself.
	! go list -m >/dev/null 2>&1 || fail "$errors" "The build failed, and nothing was changed. Mend the above, or use a release archive."
	found=$(GOTOOLCHAIN=local go version 2>/dev/null) || found="a go that does not run"
	why="The build needs Go $(sed -n 's/^go //p' go.mod) or later, and you have ${found#go version }"
	return 1
}

writable() { [ ! -e "$1" ] || [ -w "$1" ]; }

# An uninstall takes the programs that are there, and downloads nothing.
if [ -f go.mod ] && ! { [ "$1" = uninstall ] && [ -x "$bin/agent-state" ]; }; then
	if ! writable . || ! writable bin || ! writable bin/.tmp; then
		bin=$(mktemp -d)
		trap 'rm -rf "$bin"' EXIT
	fi
	if ! build; then
		[ "$1" = install ] || fail "No installed agent-state was found, so nothing was removed." \
			"If you deleted it and its hooks are left, run ./install.sh and then ./uninstall.sh."
		echo "$why, so a release is used."
		sh scripts/download.sh "$bin"
	fi
elif ! "$bin/agent-state" --version >/dev/null 2>&1; then
	if xattr -p com.apple.quarantine "$bin/agent-state" >/dev/null 2>&1; then
		fail "macOS has quarantined this download. If you trust it, run this and try again: xattr -dr com.apple.quarantine \"$PWD\""
	fi
	fail "$bin/agent-state does not run here. Is this the archive for $(uname -sm)?"
fi
"$bin/agent-state" "$@"
