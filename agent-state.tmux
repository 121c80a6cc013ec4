#!/bin/sh
# TPM's entry point. It loads agents.conf, and builds in the background first if it must. It edits no dotfile and no agent.
case ${XDG_DATA_HOME-} in
/*) data=$XDG_DATA_HOME/agent-state ;;
*) data=$HOME/.local/share/agent-state ;;
esac

load() {
	pattern=$data/agents.conf
	case $pattern in *[][*?\\]*) pattern=$(printf '%s\n' "$pattern" | sed 's/[][*?\\]/\\&/g') ;; esac
	tmux source-file "$pattern"
}

# While tmux starts there is nobody to tell, so the message waits for a client.
say() {
	hook='client-session-changed[78]' flags='-d 10000'
	! tmux display-message -Cp '' || flags="-C $flags" # from tmux 3.6, the panes' output can go on
	tmux set-option -og "$hook" "set-hook -gu '$hook' ; display-message $flags 'tmux-agent-state: $1'"
	[ -n "$(tmux list-clients)" ] || return
	case $(tmux show-options -gv "$hook") in *tmux-agent-state:*) tmux set-hook -gu "$hook" ;; esac
	# shellcheck disable=SC2086
	tmux display-message $flags "tmux-agent-state: $1"
}

# The time of bin/ is that of the last install.
current() {
	[ -x "$data/bin/agent-heartbeat" ] && [ -f "$data/agents.conf" ] &&
		[ -z "$(find "$here/." \( -name '.?*' -o -name testdata -o -name docs -o -name bin \) -prune -o -type f -newer "$data/bin" -print)" ]
}

build() {
	if [ -f "$here/go.mod" ] && ! command -v go >/dev/null; then
		say 'cannot build without Go. Install Go and reload tmux.conf, or run install.sh from a release archive.'
	elif sh "$here/install.sh" --programs-only; then
		load
	else
		say 'the build failed. Run install.sh in the folder of the plugin to see why.'
	fi
}

# Loading is not left to the background, where it could undo what a theme writes at the same moment.
[ ! -f "$data/agents.conf" ] || load
(
	exec </dev/null >/dev/null 2>&1 # tmux waits for as long as its pipe is open
	here=$(dirname -- "$0")
	current || build
) &
