package codex_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/plumbing/config"
)

const (
	banner  = ">_ OpenAI Codex\n"
	box     = "\n› Ask Codex to do anything"
	rollout = "sessions/2026/12/25/rollout-2026-12-25T20-28-00-id1.jsonl"
)

// codex is one Codex with no hooks, on a clock of its own.
type codex struct {
	t       *testing.T
	home    string
	arbiter *state.Arbiter
	now     time.Time
	core.Pane
}

func start(t *testing.T, args ...string) *codex {
	c := &codex{t: t, home: t.TempDir(), now: time.Now()}
	process := core.Process{ProcessID: core.ProcessID{PID: 1}, Args: args}
	c.arbiter = state.NewArbiter(adapters.Load(config.Default()).Find("codex"), process, func(string) string { return c.home })
	return c
}

func (c *codex) write(name, text string) {
	path := filepath.Join(c.home, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// log makes the rollout the first lines of a recorded one: a turn that meets a limit, and then one that works.
func (c *codex) log(lines int) {
	text, _ := os.ReadFile("testdata/usage-limit.jsonl")
	c.write("session_index.jsonl", `{"id":"id1","thread_name":"Fix the login"}`+"\n")
	c.write(rollout, strings.Join(slices.Collect(strings.Lines(string(text)))[:lines], ""))
}

// show keeps a title and a screen up for a second.
func (c *codex) show(title, screen string) {
	c.Title = title
	for range 10 {
		c.now = c.now.Add(100 * time.Millisecond)
		evidence := c.arbiter.Look(c.Pane, core.At(c.now), func() core.Screen { return core.Screen{Title: title, Text: screen} })
		c.Record = state.Reconcile(c.Pane, state.Observation{Agent: "codex", Process: core.ProcessID{PID: 1}, Evidence: evidence}, state.Moment{Now: core.At(c.now)}).After
	}
}

func (c *codex) want(turn int, ending core.Ending, message string) {
	c.t.Helper()
	if c.State() != core.Idle || c.Turn != turn || c.Ending != ending || !strings.HasPrefix(c.Message, message) || c.Unseen != (turn > 0) {
		c.t.Fatalf("the record is %+v", c.Record)
	}
}

func TestTheRolloutTellsHowATurnEnded(t *testing.T) {
	c := start(t)
	c.log(1)
	c.show("⠋ Fix the... | project", box)
	c.log(3)
	c.show("Fix the... | project", box)
	c.want(1, core.Ending{Outcome: core.Limited, ResetsAt: 1798230490}, "You’ve hit your usage limit.")
	if c.Conversation != (core.Conversation{ID: "id1", Title: "Fix the login"}) || c.Usage.Transcript != filepath.Join(c.home, rollout) {
		t.Errorf("the conversation is %+v, in %q", c.Conversation, c.Usage.Transcript)
	}
	c.log(4)
	c.show("⠋ Fix the... | project", box)
	c.log(6)
	c.show("Fix the... | project", box)
	c.want(2, core.Ending{Outcome: core.Done, Answer: "Line 1 of the answer. Line 2 of the answer. Line 3 of the answer. All done."}, "")
}

func TestTheScreenTellsOfAnErrorInAThreadWithNoName(t *testing.T) {
	c := start(t)
	c.show("⠋ Hello | project", box)
	c.show("Hello | project", "› Hello\n■ {\"error\":{\"message\":\"The mock refuses.\"}}\n"+box)
	c.want(1, core.Ending{Outcome: core.Failed}, "The mock refuses.")
}

func TestTheSpinnerAtTheStartIsNoTurn(t *testing.T) {
	c := start(t)
	c.show("⠋ project", banner+box)
	c.show("project", banner+box)
	c.want(0, core.Ending{}, "")

	c = start(t, "codex", "resume")
	c.log(3)
	c.show("⠋ Fix the login | project", box)
	c.show("Fix the login | project", box)
	c.want(0, core.Ending{}, "")
}

func TestATurnThatFollowsTheStartAtOnceCounts(t *testing.T) {
	c := start(t)
	c.show("⠋ project", banner+box)
	c.show("⠋ Hello | project", banner+"\n› Hello"+box)
	c.show("Hello | project", banner+"\n› Hello\n  Worked for 1s"+box)
	c.want(1, core.Ending{Outcome: core.Done}, "")
}

func TestASessionThatWasLeftIsForgotten(t *testing.T) {
	const twins = `{"id":"id2","thread_name":"Twin"}` + "\n" + `{"id":"id3","thread_name":"Twin"}` + "\n"
	for _, title := range []string{"project", "Twin | project"} {
		c := start(t)
		c.write("session_index.jsonl", `{"id":"id1","thread_name":"Fix the login"}`+"\n"+twins)
		c.show("Fix the login | project", banner+"\n› Fix it\n• Done"+box)
		if c.Conversation.ID != "id1" {
			t.Fatalf("the conversation is %+v", c.Conversation)
		}
		c.show(title, banner+box)
		if c.Conversation.ID != "" || c.Conversation.Task() == "Fix the login" {
			t.Errorf("under the title %q the conversation is %+v", title, c.Conversation)
		}
	}
}
