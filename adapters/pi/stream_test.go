package pi

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// ends returns the report at the end of each run in a recording, or in a file of bare payloads.
func ends(t *testing.T, path, without string) (reports []core.Report) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	read := stream(core.Process{})
	for line := range strings.Lines(string(text)) {
		if payload := gjson.Get(line, "payload"); payload.Exists() {
			line = payload.Raw
		}
		if kind := gjson.Get(line, "event.type").Str; kind != without {
			if report, _ := read(line); kind == "agent_settled" {
				reports = append(reports, report)
			}
		}
	}
	return reports
}

func TestAUsageLimitHasItsResetAndEndsWithTheNextRun(t *testing.T) {
	got := ends(t, "testdata/usage-limit.jsonl", "")
	if got[0].Ending != (core.Ending{Outcome: core.Limited, ResetsAt: 1798230516}) || got[0].Message != "429: Usage limit reached (mock)" {
		t.Errorf("the first run ends in %+v", got[0].Claim)
	}
	if next := got[1]; next.Outcome != "" || next.ResetsAt != 0 || !strings.HasSuffix(next.Answer, "second-end") || next.Conversation.Task() != "PLAIN please" {
		t.Errorf("the second run ends in %+v", next)
	}
}

func TestAnExtensionThatSendsNoHeadersStillTellsOfALimit(t *testing.T) {
	if got := ends(t, "testdata/usage-limit.jsonl", "after_provider_response")[0]; got.Ending != (core.Ending{Outcome: core.Limited}) {
		t.Errorf("the run ends in %+v", got.Claim)
	}
}

func TestOnlyAnErrorThatEndsTheRunIsAFailure(t *testing.T) {
	got := ends(t, "testdata/retries.jsonl", "")
	if got[0].Outcome != "" || got[0].Answer == "" || got[1].Outcome != core.Failed || got[1].Message != "500: Internal server error (mock)" {
		t.Errorf("the runs end in %+v and %+v", got[0].Claim, got[1].Claim)
	}
	if got := ends(t, "../../testdata/pi/interrupt-stream.jsonl", "")[0]; !got.Quiet || got.Outcome.IsFailure() {
		t.Errorf("an interrupted run ends in %+v", got.Claim)
	}
}

func TestASessionsNameIsItsTask(t *testing.T) {
	read := stream(core.Process{})
	read(`{"event":{"type":"input","text":"Fix it"},"ctx":{"sessionId":"a"}}`)
	got, _ := read(`{"event":{"type":"session_info_changed"},"ctx":{"sessionId":"a","sessionName":"Login","sessionFile":"/a.jsonl"}}`)
	if got.Conversation.Task() != "Login" || got.Usage.Transcript != "/a.jsonl" {
		t.Errorf("the report is %+v", got)
	}
	if got, _ := read(`{"event":{"type":"session_start"},"ctx":{"sessionId":"b"}}`); got.Conversation != (core.Conversation{ID: "b"}) {
		t.Errorf("a new session is %+v", got.Conversation)
	}
}

func TestTheCommandLineOutlastsASession(t *testing.T) {
	for argv, want := range map[string]string{
		`["/bin/pi","--tools","read, ls",""]`:             "/bin/pi\x00--tools\x00read, ls\x00",
		`["/bin/pi","` + strings.Repeat("x", 3000) + `"]`: "/bin/pi\x00…",
	} {
		read := stream(core.Process{})
		read(`{"argv":` + argv + "}")
		read(`{"event":{"type":"session_shutdown","reason":"new"},"ctx":{"sessionId":"a"}}`)
		got, _ := read(`{"event":{"type":"session_start"},"ctx":{"sessionId":"b"}}`)
		if got.Conversation.Args != want {
			t.Errorf("the arguments are %q, want %q", got.Conversation.Args, want)
		}
	}
}
