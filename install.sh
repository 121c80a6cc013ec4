#!/bin/sh
# Installs or upgrades tmux-agent-state. ./install.sh --help lists the flags.
need_tmux() {
	case $(tmux -V 2>/dev/null) in
	'') problem='there is none on your PATH' ;;
	'tmux '[0-2].* | 'tmux 3.'[01] | 'tmux 3.'[01][a-z]*) problem="you have $(tmux -V)" ;;
	*) return ;;
	esac
	echo "tmux-agent-state needs tmux 3.2 or later, and $problem. Nothing was changed. Install it, and run this again." >&2
	exit 1
}

case " $* " in *' --help '* | *' -h '*) ;; *) need_tmux ;; esac
exec sh "$(dirname -- "$0")/scripts/run.sh" install "$@"
