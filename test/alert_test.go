package test

import (
	"strings"
	"testing"
)

func TestABlockedPaneSoundsAndIsNamed(t *testing.T) {
	r := newRig(t)
	client := r.attach("main")
	r.report(r.window("-n", "api"), "blocked", "Run make?")
	r.wantSounds(1)
	eventually(t, "message", true, func() bool { return strings.Contains(client.received(), "Run make?") })
}
