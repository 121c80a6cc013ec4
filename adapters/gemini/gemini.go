// Package gemini is what a description cannot say of Gemini CLI: its errors, its usage limit and its headless runs.
package gemini

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

var (
	quota      = core.NewPattern(`(?i)exceeded your current quota|exhausted your|quota exceeded|usage limit`)
	retryAfter = core.NewPattern(`(?:retry|reset) after ((?:[\d.]+[hms])+)`)
	resetsAt   = core.NewPattern(`resets at (\d+:\d\d)\W?([AP]M) (UTC\.)?`)
)

// Extend adds those parts to a described agent.
func Extend(described *source.Described) {
	agent := described.Agent
	agent.Request = requestOf
	hook := agent.Hook
	agent.Hook = func(call core.Call) (core.Report, bool) {
		report, ok := hook(call)
		if report.Headless && report.State == core.Idle && report.Quiet { // such a run has no title, and works from its start
			report.State, report.Quiet = core.Working, false
		}
		if gjson.Get(call.Payload, "source").Str == "resume" {
			report.Usage.Transcript = resumedLog(report.Usage.Transcript)
		}
		return report, ok
	}
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		screen, transcript := described.Screen(), described.Transcript(process, getenv)
		limit := &limit{titles: agent.TitleStates, screen: screen, transcript: transcript}
		return []core.Source{described.Start(), limit, described.Title(), described.Dialogs(), screen, chats{agent: agent}, transcript}
	}
	described.Agent.Calls = calls
}

// limit finds the menu that follows a refused request, and tells a usage limit from any other error.
// No hook tells of the menu, and the title goes on saying Working.
type limit struct {
	core.Silent
	titles             core.StatePatterns
	screen, transcript core.Source

	looked core.UnixMicro
	open   bool
	// resetsAt is what the menu said in the turn that began at began. The title says Working again between the menu and the error.
	resetsAt int64
	began    core.UnixMicro
}

func (l *limit) State(view core.View) core.Signal {
	titled := l.titles.Read(view.Title)
	if titled == core.Idle || titled == core.Blocked || titled == core.Working && !l.open && l.looked.Within(timing.MenuPoll, view.Now) {
		l.open = false
		return core.Signal{}
	}
	dialog, _ := menu.Boxed(view.Screen().Text)
	l.looked = view.Now
	l.open = slices.ContainsFunc(dialog.Options, func(option core.Option) bool { return option.Label == "Keep trying" || option.Label == "Stop" })
	if !l.open {
		return core.Signal{}
	}
	l.resetsAt, l.began = nextReset(menu.Join(dialog.Text), view.Now.Time()), view.Began
	claim := core.Claim{State: core.Blocked, Message: dialog.Text[0], Ending: core.Ending{ResetsAt: l.resetsAt}}
	return core.Signal{Claim: claim, Cause: core.ByScreen, OnlyInTurn: titled == core.None}
}

// Ending tells only of a failure, which it words.
func (l *limit) Ending(view core.View) core.Signal {
	end := l.screen.Ending(view).With(l.transcript.Ending(view))
	if !end.Outcome.IsFailure() {
		return core.Signal{}
	}
	end.Guess = false
	if text, bracketed := strings.CutPrefix(end.Message, "["); bracketed { // advice follows the bracket
		end.Message, _, _ = strings.Cut(text, "]")
	}
	if l.began != view.Began {
		l.resetsAt = 0
	}
	if quota.Match(end.Message) {
		end.Outcome, end.ResetsAt = core.Limited, cmp.Or(l.resetsAt, retryAt(end.Message, view.Now.Time()))
	}
	return end
}

// nextReset reads the menu's time of day, which is in the machine's zone.
func nextReset(text string, now time.Time) int64 {
	found := resetsAt().FindStringSubmatch(text)
	if found == nil {
		return 0
	}
	clock, err := time.Parse(time.Kitchen, found[1]+found[2])
	if err != nil {
		return 0
	}
	if found[3] != "" {
		now = now.UTC()
	}
	at := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, now.Location())
	if at.Before(now.Add(-time.Minute)) {
		at = at.AddDate(0, 0, 1)
	}
	return at.Unix()
}

// retryAt is late by the time for which a menu was open, because the delay counts from the request.
func retryAt(text string, now time.Time) int64 {
	if found := retryAfter().FindStringSubmatch(text); found != nil {
		if delay, err := time.ParseDuration(found[1]); err == nil {
			return now.Add(delay).Unix()
		}
	}
	return 0
}
