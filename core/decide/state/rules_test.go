package state

import (
	"errors"
	"strings"
	"testing"

	. "tmux-agent-state/core"
)

// reported returns a pane whose agent has just reported a state.
func reported(state State, message string) Pane {
	report := Report{Claim: Claim{State: state, Message: message, At: start}, Agent: "a", Owner: agentProcess, Reporter: FromAgent}
	change, _ := Apply(Pane{PID: 10}, report, Moment{Now: start})
	return change.Pane()
}

func sight(signal Signal) Observation {
	return Observation{Agent: "a", Process: agentProcess, Evidence: Evidence{Signal: signal}}
}

func TestAFreshReportYieldsOnlyToNewerEvidence(t *testing.T) {
	for written, want := range map[UnixMicro]State{start - 1: Blocked, 0: Blocked, start + 1: Working} {
		seen := sight(Signal{Claim: Claim{State: Working, At: written}})
		if got := Reconcile(reported(Blocked, ""), seen, Moment{Now: start + 100_000}).After.State(); got != want {
			t.Errorf("evidence written at %d: %v, want %v", written-start, got, want)
		}
	}
}

func TestEachRefusalLeavesTheRecordAlone(t *testing.T) {
	working, above := Claim{State: Working, At: start + 1}, []ProcessID{agentProcess}
	for name, c := range map[string]struct {
		state  State
		report Report
		want   error
	}{
		"from another pane":           {Idle, Report{Claim: working, AncestorPIDs: []int{99}}, ErrElsewhere},
		"another process has gone":    {Idle, Report{Owner: otherProcess}, errNested},
		"an agent that it started":    {Idle, Report{Claim: working, Owner: otherProcess, Ancestors: above}, errNested},
		"a headless run":              {Idle, Report{Claim: working, Owner: otherProcess, Headless: true}, errNested},
		"a script that it runs":       {Idle, Report{Claim: working, Agent: "make", Ancestors: above}, errNested},
		"overtaken":                   {Idle, Report{Claim: Claim{State: Working, At: start - 1}}, errLate},
		"an answer with no dialog":    {Idle, Report{Claim: working, ClosesPrompt: AnyPrompt}, errUnrelated},
		"an answer to another dialog": {Blocked, Report{Claim: working, ClosesPrompt: "Bash: ls"}, errUnrelated},
	} {
		change, err := Apply(reported(c.state, "Bash: make"), c.report, Moment{Now: start + 2})
		if change.Dirty() || !errors.Is(err, c.want) {
			t.Errorf("%s: %v, and the record is %+v", name, err, change.After)
		}
	}
}

func TestARespawnedPaneStartsAfresh(t *testing.T) {
	pane := reported(Working, "")
	pane.PID++
	if after := Reconcile(pane, Observation{}, Moment{Now: start}).After; after != (Record{}) {
		t.Errorf("after a look: %+v", after)
	}
	change, _ := Apply(pane, Report{Claim: Claim{State: Idle, At: start}, Agent: "b"}, Moment{Now: start})
	if change.After.Turn != 0 || change.Alerts() {
		t.Errorf("after a report: %+v", change.After)
	}
}

func TestARecordOfAnotherVersionIsTakenOverByItsAgent(t *testing.T) {
	pane := Pane{PID: 10, Record: Record{Agent: "a", Phase: PhaseWorking}}
	change := Reconcile(pane, sight(Signal{}), Moment{Now: start})
	if change.After.Owner != agentProcess || change.StateChanged() || change.Alerts() {
		t.Errorf("the record is %+v", change.After)
	}
}

func TestALeftConversationIsNotTakenUpAgainFromTheCommandLine(t *testing.T) {
	pane, seen := reported(Idle, ""), sight(Signal{})
	pane.Conversation, seen.Start.ID = Conversation{ID: "a", Title: "Mend it"}, "a"
	for _, id := range []string{NoConversation, ""} {
		seen.Conversation.ID = id
		pane.Record = Reconcile(pane, seen, Moment{}).After
		if got := pane.Conversation; got != (Conversation{Left: true}) {
			t.Fatalf("after the id %q: %+v", id, got)
		}
	}
	if got := pane.Conversation.With(Conversation{ID: "b"}); got != (Conversation{ID: "b"}) {
		t.Errorf("in the next conversation: %+v", got)
	}
}

func TestAScriptsReportLeavesARemoteAgentRemote(t *testing.T) {
	pane, working := reported(Idle, ""), Claim{State: Working, At: start}
	pane.Origin = Origin{Via: "ssh", Host: "far"}
	if change, err := Apply(pane, Report{Claim: working}, Moment{Now: start}); err != nil || !change.After.Remote() {
		t.Errorf("the record is %+v (%v)", change.After, err)
	}
	if change, _ := Apply(pane, Report{Claim: working, Owner: otherProcess}, Moment{Now: start}); change.After.Remote() {
		t.Error("a process of this machine counts as remote")
	}
}

func TestARelayShowsOnlyWhileItKeepsChanging(t *testing.T) {
	link, pane := Link{Process: agentProcess}, Pane{PID: 10}
	relay := Relay{Worst: Relayed{Agent: "a", State: Idle, Outcome: Failed, Failure: true}}
	for i, step := range []struct {
		count int64
		want  Status
	}{{1, StatusGone}, {2, StatusFailed}, {2, StatusFailed}, {2, StatusGone}} {
		path, _, _ := strings.Cut(strings.TrimPrefix(relay.Sequence(step.count), "\x1b]7;"), "\x1b")
		now := start + UnixMicro(i)*2e6
		seen, _ := link.Look(pane, now, Screen{Path: path})
		seen.Process, seen.Origin = agentProcess, Origin{Via: "ssh", Host: "far"}
		change := Reconcile(pane, seen, Moment{Now: now})
		if pane = change.Pane(); pane.Mark() != step.want || change.Alerts() {
			t.Fatalf("look %d: %+v", i, pane.Record)
		}
	}
}

type fixed struct {
	Silent
	state State
}

func (f fixed) State(View) Signal { return Signal{Claim: Claim{State: f.state}} }

func TestAStandInIsAskedOnlyUntilTheAgentReports(t *testing.T) {
	agent := Agent{StandIns: func(Process, Getenv) []Source { return []Source{fixed{state: Working}} }}
	arbiter := NewArbiter(agent, Process{}, nil)
	if got := arbiter.Look(Pane{}, start, nil).State; got != Working {
		t.Errorf("before a report: %v", got)
	}
	if got := arbiter.Look(reported(Idle, ""), start, nil).State; got != None {
		t.Errorf("after a report: %v", got)
	}
}

func TestAQuestionThatNobodyHasSeenLeavesAMark(t *testing.T) {
	pane := reported(Working, "")
	for _, question := range []string{"Why?", ""} {
		report := Report{Claim: Claim{State: Idle, Question: question, At: start + 1}, Agent: "b", Owner: otherProcess}
		change, _ := Apply(pane, report, Moment{Now: start + 1, QuestionIsBlocked: true})
		if pane = change.Pane(); !pane.Mark().Waits() {
			t.Errorf("after the question %q: %+v", question, pane.Record)
		}
	}
}

func TestAnotherLaunchKeepsNothingOfTheConversation(t *testing.T) {
	pane := reported(Idle, "")
	pane.Conversation.ID, pane.Usage.Transcript = "old", "old.jsonl"
	report := Report{Claim: Claim{State: Idle, At: start}, Agent: "a", Owner: otherProcess, Reporter: FromAgent}
	if change, _ := Apply(pane, report, Moment{Now: start}); change.After.Conversation.ID != "" || change.After.Usage != (Usage{}) {
		t.Errorf("the record is %+v", change.After)
	}
}
