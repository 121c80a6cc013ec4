package test

import (
	"strings"
	"testing"
)

func TestAShellOffersFilesOnlyWhereOneMayStand(t *testing.T) {
	r := bareRig(t)
	const files, noFiles = ":0", ":4" // cobra's last line
	for line, want := range map[string]string{
		"list": noFiles, "quiet on": noFiles, "config get lang": noFiles, "config set sound.idle": files, "explain --screen": files,
		"mute": "on\noff\n" + noFiles, "mute api": "on\noff\n" + noFiles, "mute on": noFiles, "auto": noFiles,
		"wait --format": "text\njson\n" + noFiles,
	} {
		if got := r.ok("agent-state", strings.Split("__complete "+line+" ", " ")...); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestEachCommandRefusesAnUnknownFormat(t *testing.T) {
	r := bareRig(t)
	for _, line := range []string{"stats", "digest", "wait api", "send api hello"} {
		mentions(t, r.refused(strings.Fields(line+" --format xml")...), `"xml"`, "use text or json")
	}
}
