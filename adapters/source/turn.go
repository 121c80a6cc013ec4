package source

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// turnPatterns are those of a description's [turn].
type turnPatterns struct {
	input, running, ended, interrupted, failed, prompt, answer core.Pattern
}

func newTurnPatterns(d config.Agent) turnPatterns {
	return turnPatterns{
		input:       core.NewPattern(d.Turn.Input),
		running:     core.NewPattern(d.Turn.Running),
		ended:       core.NewPattern(d.Turn.Ended),
		interrupted: core.NewPattern(d.Turn.Interrupted),
		failed:      core.NewPattern(d.Turn.Failed),
		prompt:      core.NewPattern(d.Turn.Prompt),
		answer:      core.NewPattern(d.Turn.Answer),
	}
}

func (p turnPatterns) tellsNothing() bool {
	return p.interrupted == nil && p.failed == nil && p.answer == nil
}

// TurnEnd returns the idle claim that the last thing above the input box calls for, and whether that is a notice of a turn's end.
func (d *Described) TurnEnd(screen string) (claim core.Claim, noticed bool) {
	p := d.turn
	screen = p.input.BeforeLast(screen)
	running, _ := p.running.Last(screen)
	end, _ := p.ended.Last(screen)
	interrupt, _ := p.interrupted.Last(screen)
	failure, text := p.failed.Last(screen)
	switch max(0, running, end, interrupt, failure) { // on one line, an interrupt comes before an error, and that before the rest
	case interrupt:
		return core.Claim{State: core.Idle, Quiet: true}, true
	case failure:
		return tool.Failure(strings.Join(strings.Fields(text), " ")), true
	}
	claim = core.Claim{State: core.Idle, Unjudged: p.failed == nil || p.interrupted == nil}
	if line, text := p.answer.Last(screen); line >= max(0, running) {
		text = firstColumn(text)
		claim.Answer, claim.Question = core.SanitizeLine(text), core.TrailingQuestion(text)
	}
	return claim, end >= max(0, running)
}

// firstColumn returns a text without what stands to its right, as a sidebar does.
func firstColumn(text string) string {
	const indent = 8 // the most that a line of the first column has
	var kept []string
	for line := range strings.Lines(text) {
		if columns := menu.Columns(line); len(columns) > 0 && !strings.HasPrefix(line, strings.Repeat(" ", indent+1)) {
			kept = append(kept, columns[0])
		}
	}
	return menu.Join(kept)
}
