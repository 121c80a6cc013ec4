package opencode

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func routeTo(session string) string {
	return fmt.Sprintf(`{"hook":"route","route":{"sessionID":%q}}`, session)
}

func sharedEvent(kind, session, more string) string {
	return fmt.Sprintf(`{"hook":"event","event":{"type":%q,"created":5000,"data":{"sessionID":%q%s}}}`, kind, session, more)
}

func TestAPaneFollowsItsOwnSessionsOfASharedServer(t *testing.T) {
	var (
		prompt  = sharedEvent("session.inbox.enqueued", "a", `,"item":{"type":"user"}`)
		start   = sharedEvent("session.execution.started", "a", "")
		end     = sharedEvent("session.execution.succeeded", "a", "")
		closed  = sharedEvent("session.execution.interrupted", "a", "")
		ask     = sharedEvent("permission.asked", "a", `,"id":"p","action":"shell","resources":["make"]`)
		replied = sharedEvent("permission.replied", "a", `,"requestID":"p"`)
		child   = sharedEvent("session.execution.started", "c", `,"parentID":"a"`)
		limited = sharedEvent("session.execution.failed", "a", `,"error":{"message":"Usage limit","retryAfterMs":8000}`)

		quiet   = core.Claim{State: core.Idle, Quiet: true}
		done    = core.Claim{State: core.Idle}
		working = core.Claim{State: core.Working}
		blocked = core.Claim{State: core.Blocked, Message: "shell: make"}
	)
	for name, test := range map[string]struct {
		lines []string
		want  core.Claim
	}{
		"another pane's dialog":          {[]string{routeTo("b"), prompt, start, ask}, quiet},
		"another pane's finish":          {[]string{routeTo(""), prompt, start, end}, quiet},
		"a look at another pane's turn":  {[]string{routeTo("a"), start, ask, routeTo("b")}, quiet},
		"a dialog behind another tab":    {[]string{routeTo("a"), prompt, start, routeTo("b"), ask}, blocked},
		"a finish behind the start page": {[]string{routeTo("a"), prompt, start, routeTo(""), end}, done},
		"another pane takes it over":     {[]string{routeTo("a"), prompt, start, end, routeTo("b"), prompt, start}, quiet},
		"a dialog that is told twice":    {[]string{routeTo("a"), start, ask, start, ask, replied}, working},
		"an end that is told twice":      {[]string{routeTo("a"), start, end, closed}, done},
		"a subagent in the background":   {[]string{routeTo("a"), start, child, end}, working},
		"a subagent's end":               {[]string{routeTo("a"), start, child, end, strings.Replace(closed, `"a"`, `"c"`, 1)}, done},
		"a usage limit": {[]string{routeTo("a"), start, limited}, core.Claim{
			State: core.Idle, Message: "Usage limit", Ending: core.Ending{Outcome: core.Limited, ResetsAt: 13},
		}},
	} {
		read, got := stream(core.Process{}), core.Report{}
		for _, line := range test.lines {
			got, _ = read(line)
		}
		got.At = 0
		if got.Claim != test.want {
			t.Errorf("%s gives %+v, want %+v", name, got.Claim, test.want)
		}
	}
}

func TestNothingIsReportedBeforeTheRouteIsKnown(t *testing.T) {
	if report, ok := stream(core.Process{})(sharedEvent("session.execution.started", "a", "")); ok {
		t.Errorf("it reports %+v", report)
	}
}

func TestTheRequestsOfOpencode2(t *testing.T) {
	for payload, want := range map[string]string{
		`{"action":"shell","resources":["a","b"]}},"input":{"command":"a; b","workdir":"/w"}`:      "shell\nworkdir: /w\n$ a; b",
		`{"action":"edit","metadata":{"files":[{"file":"f","status":"deleted","patch":"-x\n"}]}}}`: "Edit f\nIt deletes f\n-x",
		`{"action":"read","resources":["/f"]}},"input":{"path":"/f"}`:                              "read\n- /f\nThe call that needs it:\npath: /f",
		`{"action":"shell","resources":["a"]}}`:                                                    "",
		`{"form":{"fields":[{"description":"Which?"}]}}}`:                                          "",
	} {
		if got := requestOf(`{"event":{"data":` + payload + "}"); got != want {
			t.Errorf("%s gives %q, want %q", payload, got, want)
		}
	}
}

func TestTheDialogsOfOpencode2(t *testing.T) {
	for name, want := range map[string]string{
		"wide":   "touch a|Allow once <Enter>|Always allow <Right>|Reject <Escape>",
		"always": "This will always allow the following patterns for this project.|Back <Left>|Always allow <Enter>|Reject <Escape>",
		"review": "Colour: Red More: (not answered)|submit <Enter>|dismiss <Escape>",
	} {
		screen, err := os.ReadFile("testdata/two-" + name + ".screen")
		if err != nil {
			t.Fatal(err)
		}
		dialog, _ := Dialog(string(screen))
		if plain, _ := Dialog(background().ReplaceAllString(foreground().ReplaceAllString(string(screen), ""), "")); !plain.Same(dialog) {
			t.Errorf("%s is %+v with no colours", name, plain)
		}
		got := dialog.Subject
		for _, option := range dialog.Options {
			got += "|" + option.Label + " <" + strings.Join(option.Keys, " ") + ">"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
