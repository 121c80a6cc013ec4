package test

import (
	"slices"
	"strings"
	"testing"
)

func TestTheDemoShowsEachMarkPlaysEachSoundAndTidiesUp(t *testing.T) {
	r := newRig(t)
	// The second sound lasts until the test has seen the bar.
	for _, player := range []string{"afplay", "pw-play"} {
		r.script(player, `echo "$*" >>`+r.root+`/sounds; case $1 in *idle*) until [ -e `+r.root+`/seen ]; do sleep 0.1; done; esac`)
	}
	viewer := r.view("main")
	viewer.keys("agent-state demo", "Enter")
	eventually(t, "marks", [2]int{2, 1}, func() [2]int {
		bar := viewer.bar()
		return [2]int{strings.Count(bar, "●"), strings.Count(bar, "✓")}
	})
	r.write(r.root+"/seen", "")
	r.want("%0", "#{session_windows}", "1")
	if sounds := r.sounds(); len(slices.Compact(slices.Sorted(slices.Values(sounds)))) != 3 || len(sounds) != 3 {
		t.Errorf("sounds: %q", sounds)
	}
}
