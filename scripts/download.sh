#!/bin/sh
# download.sh FOLDER puts the programs of this checkout's release into a folder. They come from the releases of the
# checkout's own origin. Nothing is unpacked before it matches the published checksum, and a failure changes nothing.
set -eu
bin=$1
CDPATH='' cd -- "$(dirname -- "$0")/.."

fail() {
	printf '%s\n' "$1" "Nothing was changed. ${2:+$2 }You can also install Go $(sed -n 's/^go //p' go.mod) or later and try again, or unpack a release archive and run its install.sh." >&2
	exit 1
}

have() { command -v "$1" >/dev/null 2>&1; }

# Prints the web address of a git URL, without its user and password. A folder has none.
web_address() {
	case $1 in
	http://* | https://*) scheme=${1%%://*} rest=${1#*://} ;;
	ssh://* | git+ssh://* | git://*) scheme=https rest=$(printf '%s\n' "${1#*://}" | sed 's|^\([^/]*\):[0-9]*/|\1/|') ;;
	*://*) return 1 ;;
	*)
		case ${1%%/*} in *:*) ;; *) return 1 ;; esac
		scheme=https rest=$(printf '%s\n' "$1" | sed 's|:/*|/|')
		;;
	esac
	printf '%s\n' "$scheme://$rest" | sed -e 's|://[^/]*@|://|' -e 's|[?#].*||' -e 's|/*$||' -e 's|\.git$||'
}

find_origin() {
	url=$(git config --get remote.origin.url) || fail "This checkout has no remote named origin, so there is nowhere to download from."
	case $url in http://* | https://*) ;; *) url=$(git remote get-url origin) ;; esac # it may be an insteadOf alias
	origin=$(web_address "$url") || fail "The origin of this checkout has no web address, so there is nowhere to download from."
}

# Past a tag, the release is the last one before the checkout that is no prerelease.
find_tag() {
	set -- --tags --match 'v[0-9]*' --match '[0-9]*'
	tag=$(git describe "$@" --exact-match 2>/dev/null || git describe "$@" --abbrev=0 --exclude '*-*' 2>/dev/null) && return
	deepen=
	[ "$(git rev-parse --is-shallow-repository)" != true ] || deepen=' --unshallow'
	fail "This checkout has no release tag." "If $origin has releases, run git fetch --tags$deepen in $PWD and try again."
}

find_platform() {
	case $(uname -s) in Linux) os=linux ;; Darwin) os=darwin ;; *) os= ;; esac
	case $(uname -m) in x86_64 | amd64) arch=amd64 ;; aarch64 | arm64) arch=arm64 ;; *) arch= ;; esac
	case ${os}_$arch in _* | *_) fail "There is no release for $(uname -sm)." ;; esac
}

fetch() {
	if have curl; then
		curl -fsSLg --proto-redir "=https,${origin%%:*}" --connect-timeout 20 --speed-time 30 --speed-limit 1 -o "$work/$1" "$release/$1"
	else
		HOME=$work wget -q -T 30 -t 1 -O "$work/$1" "$release/$1" # wget reads passwords from HOME, and leaves a file there
	fi || fail "Could not download $release/$1" "Check your network, and that the release $tag is published and needs no login."
}

sha256() {
	if have sha256sum; then sha256sum; else shasum -a 256; fi
}

if [ ! -e .git ] || ! git rev-parse HEAD >/dev/null; then
	fail "This folder is no git checkout that can be read, so its release is not known."
fi
find_origin
find_tag
find_platform
have curl || have wget || fail "The download needs curl or wget." "Install one and try again."
have sha256sum || have shasum || fail "Checking the download needs sha256sum or shasum." "Install one and try again."

release=$origin/releases/download/$tag
checksums=tmux-agent-state_${tag#v}_checksums.txt
archive=tmux-agent-state_${tag#v}_${os}_$arch.tar.gz
work=$(mktemp -d "$PWD/.download.XXXXXX" 2>/dev/null || mktemp -d) # on some machines, nothing in /tmp may be run
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

printf 'Downloading %s\n' "$release/$archive"
fetch "$checksums"
published=$(tr -d '\r*' <"$work/$checksums" | awk -v name="$archive" '$2 == name { print $1; exit }')
[ -n "$published" ] || fail "$release/$checksums has no checksum for $archive."
fetch "$archive"
actual=$(sha256 <"$work/$archive")
[ "${actual%% *}" = "$published" ] || fail "$archive does not match its published checksum." "Try again, and if it still does not, tell the people at $origin."

mkdir "$work/unpacked"
tar -xzof "$work/$archive" -C "$work/unpacked" --strip-components 1 || fail "Could not unpack $archive."
"$work/unpacked/bin/agent-state" --version >/dev/null 2>&1 || fail "$archive has no agent-state that runs here."
mkdir -p "$bin"
mv -f "$work/unpacked/bin/"* "$bin/"

# agent-state.tmux passes the first of these lines on.
printf 'Downloaded release %s from %s\n' "$tag" "$origin"
echo "It matches its published checksum."
ahead=$(git rev-list --count "refs/tags/$tag..HEAD")
[ "$ahead" = 0 ] || echo "This checkout is $ahead commit(s) past $tag. The programs lack those changes, which only a build with Go has."
