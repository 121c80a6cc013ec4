package test

import "testing"

func TestDoctorIgnoresARelativeXDGFolderAsTheProgramsDo(t *testing.T) {
	r := newRig(t)
	r.setenv("XDG_CONFIG_HOME=relative")
	omits(t, r.run("agent-state", "doctor").stdout, "tmux uses")
}
