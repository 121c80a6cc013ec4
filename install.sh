#!/bin/sh
# Installs or upgrades tmux-agent-state. ./install.sh --help lists the flags.
exec sh "$(dirname -- "$0")/scripts/run.sh" install "$@"
