#!/bin/sh
# Keeps a hook's payload, the pane that it was told about, and who ran it.
case $(ps -o args= -p $PPID) in
*" app-server "*) parent=daemon ;;
*) parent=tui ;;
esac
printf '{"tmux_pane":"%s","parent":"%s","payload":%s}' "$TMUX_PANE" "$parent" "$(cat)" >"$(mktemp "${0%/*}/hooks/XXXXXX")"
