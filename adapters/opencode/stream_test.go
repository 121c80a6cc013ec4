package opencode

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// play returns each report for a recording, or for a file of bare payloads.
func play(t *testing.T, path string) (reports []core.Report) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	read := stream(core.Process{})
	for line := range strings.Lines(string(text)) {
		if payload := gjson.Get(line, "payload"); payload.Exists() {
			line = payload.Raw
		}
		report, _ := read(line)
		reports = append(reports, report)
	}
	return reports
}

func TestTheWaitForAUsageLimitIsPartOfTheTurn(t *testing.T) {
	reports := play(t, "testdata/usage-limit.jsonl")
	want := core.Claim{State: core.Working, Message: "5 hour usage limit reached", Ending: core.Ending{ResetsAt: 1798230607, Resumes: true}}
	at := slices.IndexFunc(reports, func(r core.Report) bool { return r.Claim == want })
	if at < 0 || reports[at+1].Claim != (core.Claim{State: core.Working}) {
		t.Errorf("the reports are %+v", reports)
	}
}

func TestAnErrorEndsTheTurnAsFailed(t *testing.T) {
	for name, want := range map[string]string{"api-down": "Internal server error (mock)", "api-error": "The mock refuses.", "interrupt-retry": "", "interrupt-stream": ""} {
		reports := play(t, "../../testdata/opencode/"+name+".jsonl")
		if got := reports[len(reports)-1]; got.Message != want || (got.Outcome == core.Failed) != (want != "") {
			t.Errorf("%s ends in %+v", name, got.Claim)
		}
	}
}

func TestSubagentsAndSummariesGiveNeitherTaskNorAnswer(t *testing.T) {
	for name, prompt := range map[string]string{"subagent": "play:delegate", "compact": "PLAIN please"} {
		reports := play(t, "../../testdata/opencode/"+name+".jsonl")
		last := reports[len(reports)-1]
		if last.Answer == "" || !strings.HasPrefix(last.Conversation.Title, "Mock ") || last.Conversation.Prompt != prompt {
			t.Errorf("%s ends in %+v", name, last)
		}
		for _, report := range reports {
			task := report.Conversation.Task()
			if task != "" && task != last.Conversation.Title && task != last.Conversation.Prompt ||
				strings.HasPrefix(report.Answer, "summary") || strings.HasPrefix(report.Answer, "Continue if") || report.Answer == "My part is over." {
				t.Fatalf("%s has the task %q and the answer %q", name, task, report.Answer)
			}
		}
	}
}

func TestAnErrorStandsUnlessTheTurnGoesOn(t *testing.T) {
	const (
		busy     = `"session.status","properties":{"sessionID":"s","status":{"type":"busy"}}`
		overflow = `"session.error","properties":{"sessionID":"s","error":{"name":"ContextOverflowError"}}`
		text     = `"message.part.updated","properties":{"sessionID":"s","part":{"type":"text","text":"Hello","time":{"end":1}}}`
		idle     = `"session.idle","properties":{"sessionID":"s"}`
	)
	for want, events := range map[core.Ending][]string{
		{Answer: "Hello"}:      {busy, overflow, busy, text, idle},
		{Outcome: core.Failed}: {busy, overflow, text, idle},
	} {
		read, got := stream(core.Process{}), core.Report{}
		for _, event := range events {
			got, _ = read(`{"hook":"event","event":{"type":` + event + "}}")
		}
		if got.Ending != want {
			t.Errorf("the turn ends in %+v, want %+v", got.Ending, want)
		}
	}
}
