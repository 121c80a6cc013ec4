#!/bin/sh
# Runs in a user and a mount namespace of its own, so nothing else sees these mounts.
set -e
echo "user:*:1000:1000::$HOME:/bin/sh" >@DIR@/passwd
echo "user:*:1000:" >@DIR@/group
mount -n --bind @DIR@/passwd /etc/passwd
mount -n --bind @DIR@/group /etc/group
# sshd must own the terminals that it opens.
mount -n -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts
mount -n --bind /dev/pts/ptmx /dev/ptmx
exec /usr/sbin/sshd -D -e -f @DIR@/sshd_config
