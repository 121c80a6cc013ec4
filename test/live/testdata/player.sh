#!/bin/sh
# Stands in for a sound player. The file's time says when it was asked to play.
mktemp "${0%/*}/../sounds/XXXXXX" >/dev/null
