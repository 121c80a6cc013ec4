package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/autoprompt"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/tmux"
)

// autoStatus is how one agent's auto-continue stands. Its JSON is a promise.
type autoStatus struct {
	// Pane is the pane's id, such as %3.
	Pane string `json:"pane"`
	// Name is the agent's name.
	Name string `json:"name"`
	// On says whether auto-continue is on.
	On bool `json:"auto"`
	// Text is the whole text that it sends.
	Text string `json:"text"`
	// SessionID is the agent's own id for the conversation.
	SessionID string `json:"session_id"`
	// Until is when it ends, in Unix seconds, or 0.
	Until int64 `json:"until"`
	// NextAt is when the next prompt is due, in Unix seconds, or 0.
	NextAt int64 `json:"next_at"`
	// Hold is why there is no countdown: "busy", "asks" (a dialog), "question", "new", "elsewhere" (the title has changed),
	// "interrupted", "resumes" or "stopped". Otherwise it is empty.
	Hold core.AutoHold `json:"hold"`
	// Status is the countdown or the hold, in words.
	Status string `json:"status"`
	// Turns is how many prompts it has sent since your last.
	Turns int `json:"turns"`
	// MaxTurns is how many it may send.
	MaxTurns int `json:"max_turns"`
	// Awake says whether the machine is kept from idle sleep.
	Awake bool `json:"awake"`
	// AwakeError is why it is not.
	AwakeError string `json:"awake_error"`

	after config.Duration
}

func (c *commands) readAutoStatus(ctx context.Context, server tmux.Server, listed core.Pane) (autoStatus, error) {
	settings := c.Config
	status := autoStatus{Pane: listed.ID, Name: listed.Name(), MaxTurns: settings.Auto.MaxTurns, after: settings.Auto.After}
	pane, err := roster.AwaitAuto(ctx, server, listed.ID)
	if err != nil || !pane.Auto {
		return status, err
	}
	order, state := pane.AutoOrder, pane.AutoState
	status.On = true
	status.SessionID = core.SanitizeLine(order.Conversation)
	status.Until, status.NextAt = order.Until.Time().Unix(), state.Due.Time().Unix()
	status.Hold, status.Status = state.Hold, pane.AutoSays(fmt.Sprintf, c.Now())
	status.Turns = state.Turns
	status.Awake, status.AwakeError = state.Awake, core.SanitizeLine(state.Sleeps)
	status.Text, err = store.AutoText(ctx, server, pane.ID)
	return status, err
}

func (s autoStatus) String() string {
	if !s.On {
		return fmt.Sprintf("Auto-continue is off for %s.\n", s.Name)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Auto-continue is on for %s", s.Name)
	if s.Until != 0 {
		fmt.Fprintf(&text, " until %s", time.Unix(s.Until, 0).Format("15:04"))
	}
	fmt.Fprintf(&text, ". After %s of idleness, at most %d times in a row, it sends:\n\n", s.after, s.MaxTurns)
	for line := range strings.Lines(core.Printable(s.Text)) {
		text.WriteString("  " + line)
	}
	fmt.Fprintf(&text, "\n\nPrompts sent since your last: %d. Now %s.\n", s.Turns, s.Status)
	if s.Awake {
		text.WriteString("The machine is kept from idle sleep.\n")
	} else {
		reason := cmp.Or(s.AwakeError, "no answer has come yet")
		fmt.Fprintf(&text, "The machine is not kept from idle sleep (%s). If it sleeps, so does the agent.\n", reason)
	}
	return text.String()
}

// autoAdvice returns what a person who has just switched auto-continue on may not expect.
func autoAdvice(pane core.Pane, text autoprompt.Text) string {
	var advice strings.Builder
	if text.File != "" {
		fmt.Fprintf(&advice, "The text is from %s. A later change to that file has no effect.\n", core.StripControls(text.File))
	}
	project := roster.ProjectAutoFile(pane)
	if project != "" && !isSameFile(project, text.File) {
		fmt.Fprintf(&advice, "%s is not used. To send it, read it, and then name it with --file.\n", core.StripControls(project))
	}
	if pane.Conversation.ID == "" && pane.Turn > 0 {
		fmt.Fprintf(&advice, "%s has not said which conversation it has. Switch this off before you open another.\n", pane.Name())
	}
	return advice.String()
}

func isSameFile(path, other string) bool {
	first, _ := os.Stat(path)
	second, _ := os.Stat(other)
	return os.SameFile(first, second)
}
