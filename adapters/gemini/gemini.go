// Package gemini is what a description cannot say of Gemini CLI: its errors, its usage limit and its headless runs.
package gemini

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// menuEvery spaces the looks for the limit's menu, since a spinner changes the screen all the time.
const menuEvery = 450 * time.Millisecond

var (
	quota      = core.NewPattern(`(?i)exceeded your current quota|exhausted your|quota exceeded|usage limit`)
	retryAfter = core.NewPattern(`(?:retry|reset) after ((?:[\d.]+[hms])+)`)
	resetsAt   = core.NewPattern(`resets at (\d+:\d\d)\W?([AP]M) (UTC\.)?`)
)

// Extend adds those parts to a described agent.
func Extend(agent *core.Agent) {
	described := *agent
	agent.Hook = func(call core.Call) (core.Report, bool) {
		report, ok := described.Hook(call)
		if report.Headless && report.State == core.Idle && report.Quiet { // such a run has no title, and works from its start
			report.State, report.Quiet = core.Working, false
		}
		if gjson.Get(call.Payload, "source").Str == "resume" {
			report.Usage.Transcript = resumedLog(report.Usage.Transcript)
		}
		return report, ok
	}
	agent.Watch = func(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
		return (&watcher{title: described.Authority(process, getenv)}).read
	}
	agent.Annotate = func(process core.Process, getenv core.Getenv) func(core.View, core.Evidence) core.Evidence {
		annotate := func(_ core.View, evidence core.Evidence) core.Evidence { return evidence }
		if described.Annotate != nil {
			annotate = described.Annotate(process, getenv)
		}
		var menuReset int64 // the title says Working again between the menu and the error
		return func(view core.View, evidence core.Evidence) core.Evidence {
			if menuReset = cmp.Or(evidence.ResetsAt, menuReset); !view.Pane.State.Active() {
				menuReset = 0
			}
			view, evidence = withPicked(view, evidence, described.Message)
			if evidence = annotate(view, evidence); evidence.Ends(view.Pane) && !evidence.Quiet {
				evidence.Claim = withFailure(evidence.Claim, view, menuReset)
			}
			return evidence
		}
	}
}

type watcher struct {
	title  func(core.View) core.Evidence
	looked core.UnixMicro
	open   bool
}

// read finds the menu that follows a refused request. No hook tells of it, and the title goes on saying Working.
func (w *watcher) read(view core.View) core.Evidence {
	evidence := w.title(view)
	if !evidence.State.Active() || evidence.State == core.Blocked && evidence.Cause == core.ByTitle {
		w.open = false
		return evidence
	}
	if !w.open && evidence.Cause == core.ByTitle && w.looked.Within(menuEvery, view.Now) {
		return evidence
	}
	dialog, _ := menu.Boxed(view.Screen().Text)
	w.looked = view.Now
	w.open = slices.ContainsFunc(dialog.Options, func(option core.Option) bool { return option.Label == "Keep trying" || option.Label == "Stop" })
	if w.open {
		evidence.Claim, evidence.Cause = core.Claim{State: core.Blocked, Message: dialog.Text[0]}, core.ByScreen
		evidence.ResetsAt = nextReset(menu.Join(dialog.Text), view.Now.Time())
	}
	return evidence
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

// withFailure words a turn's error and tells a limit from it. Without hooks the chat log is unknown, and the screen stands in.
func withFailure(claim core.Claim, view core.View, menuReset int64) core.Claim {
	if claim.Outcome == "" && claim.Answer == "" {
		if text := shownError(view.Screen().Text); text != "" {
			claim.Outcome, claim.Message = core.Failed, tool.Failure(text).Message
		}
	}
	if !claim.Outcome.IsFailure() {
		return claim
	}
	if text, bracketed := strings.CutPrefix(claim.Message, "["); bracketed { // advice follows the bracket
		claim.Message, _, _ = strings.Cut(text, "]")
	}
	if quota.Match(claim.Message) {
		claim.Outcome, claim.ResetsAt = core.Limited, cmp.Or(menuReset, retryAt(claim.Message, view.Now.Time()))
	}
	return claim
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

// shownError returns the paragraph of an error that no prompt or answer follows.
func shownError(screen string) string {
	lines := menu.Lines(screen)
	if box := menu.Last(lines, func(line string) bool { return strings.HasPrefix(line, " > ") }); box >= 0 {
		lines = lines[:box]
	}
	at := menu.Last(lines, func(line string) bool {
		return strings.HasPrefix(line, "✕ ") || strings.HasPrefix(line, "✦ ") || strings.HasPrefix(line, " > ")
	})
	if at < 0 {
		return ""
	}
	paragraph, _, _ := strings.Cut(strings.Join(lines[at:], "\n"), "\n\n")
	if text, failed := strings.CutPrefix(paragraph, "✕ "); failed {
		return menu.Join([]string{text})
	}
	return ""
}
