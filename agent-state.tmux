#!/bin/sh
# TPM's entry point. It loads agents.conf, and installs in the background if it must. It edits no dotfile and no agent.
case ${XDG_DATA_HOME-} in
/*) data=$XDG_DATA_HOME/agent-state ;;
*) data=$HOME/.local/share/agent-state ;;
esac

load() {
	pattern=$data/agents.conf
	case $pattern in *[][*?\\]*) pattern=$(printf '%s\n' "$pattern" | sed 's/[][*?\\]/\\&/g') ;; esac
	tmux source-file "$pattern"
}

# say MILLISECONDS TEXT. While tmux starts there is nobody to tell, so the last message waits for a client.
say() {
	hook='client-session-changed[78]' flags=
	! tmux display-message -d 1 -p '' || flags="-d $1"
	! tmux display-message -Cp '' || flags="-C $flags" # from tmux 3.6, the panes' output can go on
	text=$(printf 'tmux-agent-state: %s\n' "$2" | sed 's/[#%]/&&/g')
	quoted=$(printf '%s\n' "$text" | sed "s/'/'\"'\"'/g")
	drop_waiting_message
	tmux set-option -og "$hook" "set-hook -gu '$hook' ; display-message $flags '$quoted'"
	[ -n "$(tmux list-clients)" ] || return 0
	drop_waiting_message
	# shellcheck disable=SC2086
	tmux display-message $flags "$text"
}

drop_waiting_message() {
	case $(tmux show-options -gv "$hook") in *tmux-agent-state:*) tmux set-hook -gu "$hook" ;; esac
}

# The time of bin/ is that of the last install. A new tag is a new release, even where no file has changed.
current() {
	[ -x "$data/bin/agent-heartbeat" ] && [ -f "$data/agents.conf" ] &&
		[ -z "$(find "$here/." "$here/.git/refs/tags" \( -name '.?*' -o -name testdata -o -name docs -o -name bin \) -prune -o -type f -newer "$data/bin" -print)" ]
}

# Keeps the installer's words, and prints how to read them.
keep_output() {
	case $here in "$HOME"/*) folder=\~${here#"$HOME"} ;; *) folder=$here ;; esac
	if printf '%s\n' "$output" >"$here/.install.log"; then
		printf 'See %s/.install.log' "$folder"
	else
		printf 'To see why, run %s/install.sh' "$folder"
	fi
}

install() {
	say 3000 'installing in the background...'
	if output=$(sh "$here/install.sh" --programs-only 2>&1); then
		keep_output
		load
		release=$(printf '%s\n' "$output" | sed -n 's/^Downloaded \(release .*\)/ (\1)/p')
		say 10000 "ready. Next, run ~/.local/bin/agent-state install --found$release"
	else
		say 10000 "install failed. $(keep_output), then reload tmux.conf to try again."
	fi
}

# Loading is not left to the background, where it could undo what a theme writes at the same moment.
[ ! -f "$data/agents.conf" ] || load
(
	exec </dev/null >/dev/null 2>&1 # tmux waits for as long as its pipe is open
	here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
	current || install
) &
