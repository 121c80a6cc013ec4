package test

import (
	"strings"
	"testing"
	"time"
)

const (
	// The pause between two polls doubles from firstPause to longestPause, because most polls start a program.
	firstPause   = 10 * time.Millisecond
	longestPause = 100 * time.Millisecond
	// patience is generous because it only bounds a failure. Speed is measured by the benchmarks.
	patience = 15 * time.Second
	// settleTime outlasts a report's hold, a beat and an alert's wait.
	settleTime = 1200 * time.Millisecond
)

// eventually polls until got returns want.
func eventually[T comparable](t testing.TB, what string, want T, got func() T) {
	t.Helper()
	last, pause := got(), firstPause
	for deadline := time.Now().Add(patience); last != want; last = got() {
		if time.Now().After(deadline) {
			t.Fatalf("%s: got %#v, want %#v", what, last, want)
		}
		time.Sleep(pause)
		pause = min(2*pause, longestPause)
	}
}

// steadily waits until got returns want, and checks that it goes on doing so for as long as a correction or an alert would take.
func steadily[T comparable](t testing.TB, what string, want T, got func() T) {
	t.Helper()
	eventually(t, what, want, got)
	for deadline := time.Now().Add(settleTime); time.Now().Before(deadline); time.Sleep(longestPause) {
		if last := got(); last != want {
			t.Fatalf("%s: became %#v, want it to stay %#v", what, last, want)
		}
	}
}

// want polls until a format expands to value for the pane.
func (r *rig) want(pane, format, value string) {
	r.t.Helper()
	eventually(r.t, format+" of "+pane, value, func() string { return r.format(pane, format) })
}

func (r *rig) wantState(pane, state string) {
	r.t.Helper()
	r.want(pane, "#{@agent_state}", state)
}

// keepsState checks that the pane comes to a state and stays in it.
func (r *rig) keepsState(pane, state string) {
	r.t.Helper()
	steadily(r.t, "state of "+pane, state, func() string { return r.format(pane, "#{@agent_state}") })
}

// wantSounds checks that so many sounds have played, and no more follow.
func (r *rig) wantSounds(count int) {
	r.t.Helper()
	steadily(r.t, "sounds", count, func() int { return len(r.sounds()) })
}

func (r *rig) awaitSounds(count int) {
	r.t.Helper()
	eventually(r.t, "sounds", count, func() int { return len(r.sounds()) })
}

// wantText polls until got holds some words.
func wantText(t testing.TB, what, words string, got func() string) {
	t.Helper()
	eventually(t, what, words, func() string {
		if text := got(); !strings.Contains(text, words) {
			return text
		}
		return words
	})
}

func (r *rig) log() string { return r.read(".local/state/agent-state/log") }

func (r *rig) wantLog(text string) {
	r.t.Helper()
	wantText(r.t, "the log", text, r.log)
}
