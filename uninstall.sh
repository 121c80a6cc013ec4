#!/bin/sh
# Removes tmux-agent-state. So does `agent-state uninstall`, which needs no checkout.
case ${XDG_DATA_HOME-} in
/*) installed=$XDG_DATA_HOME/agent-state/bin/agent-state ;;
*) installed=$HOME/.local/share/agent-state/bin/agent-state ;;
esac
[ ! -x "$installed" ] || exec "$installed" uninstall "$@"
exec sh "$(dirname -- "$0")/scripts/run.sh" uninstall "$@"
