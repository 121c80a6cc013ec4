package test

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// phone is an ntfy server on loopback whose answer a test can change.
type phone struct {
	url      string
	mu       sync.Mutex
	status   int
	requests int
}

func newPhone(t testing.TB, status int) *phone {
	p := &phone{status: status}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.requests++
		w.WriteHeader(p.status)
	}))
	t.Cleanup(server.Close)
	p.url = server.URL + "/SECRET"
	return p
}

func (p *phone) answers(status int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

func (p *phone) count() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.requests
}

// timesShown counts the messages with these words that tmux has put on a status line.
func (r *rig) timesShown(words string) func() int {
	return func() (count int) {
		for line := range strings.Lines(r.tmux("show-messages")) {
			if strings.Contains(line, " message: ") && strings.Contains(line, words) {
				count++
			}
		}
		return count
	}
}

// alerts has a new pane open a dialog or finish, and waits for the words in the note on its alert.
func (r *rig) alerts(state, note string) {
	r.t.Helper()
	pane := r.window()
	r.report(pane, "working")
	r.report(pane, state)
	r.wantAlertNote(pane, note)
}

func TestARequestLeavesTheMachineOnlyIfAskedFor(t *testing.T) {
	const request = "Bash: PGPASSWORD=hunter2 psql"
	r, web := newRig(t), newReceiver(t)
	r.configure(fmt.Sprintf(`[alerts]
ntfy_url = '%s/topic'
webhook_url = '%[1]s/hook'
command = ['sh', '-c', 'cat >~/alert']`, web.URL))
	pane := r.window("-n", "PGPASSWORD=hunter2 claude")
	r.report("--agent", "job", pane, "blocked", request)
	r.wantAlertNote(pane, "by command, ntfy, sound, webhook.")
	ntfy, hook := web.got("POST /topic"), web.got("POST /hook")
	title, err := new(mime.WordDecoder).DecodeHeader(ntfy.header.Get("X-Title"))
	must(t, err)
	omits(t, fmt.Sprint(title, ntfy, hook), "hunter2", r.home)
	mentions(t, title, "job in 1:", "needs you")
	mentions(t, hook.body, `"message":"Bash"`)
	mentions(t, r.read("alert"), request)
	const keys = "agents.0.@keys"
	if ntfy.body != "Bash" || gjson.Get(hook.body, keys).Raw != gjson.Get(r.read("alert"), keys).Raw {
		t.Errorf("ntfy got %q, and the webhook %s", ntfy.body, hook.body)
	}

	r.ok("agent-state", "config", "set", "alerts.send_request", "true")
	pane = r.window()
	r.report(pane, "blocked", request)
	r.wantAlertNote(pane, "webhook.")
	mentions(t, web.got("POST /topic").body, request)
	mentions(t, web.got("POST /hook").body, request, r.home)
}

func TestTwoServersKeepTheLastOfOneQuotaForDialogs(t *testing.T) {
	first, ntfy := newRig(t), newPhone(t, http.StatusOK)
	second := anotherRig(t)
	second.setenv("XDG_STATE_HOME=" + first.path(".local/state"))
	second.start(sourceLine())
	for _, r := range []*rig{first, second} {
		r.configure(fmt.Sprintf("[alerts]\nntfy_url = '%s'\nntfy_daily_limit = 1", ntfy.url))
	}
	first.alerts("idle", "by ntfy")
	second.alerts("idle", "ntfy was left out")
	second.alerts("blocked", "by ntfy")
	eventually(t, "requests", 2, ntfy.count)
	second.attach("main")
	eventually(t, "notices", 1, second.timesShown("kept for dialogs"))
}

func TestAfterA429OnlyDialogsAreSent(t *testing.T) {
	r, ntfy := newRig(t), newPhone(t, http.StatusTooManyRequests)
	r.configure(fmt.Sprintf("alerts.ntfy_url = '%s'", ntfy.url))
	r.alerts("idle", "wrong with ntfy")
	ntfy.answers(http.StatusOK)
	r.alerts("idle", "ntfy was left out")
	r.alerts("blocked", "by ntfy")
	eventually(t, "requests", 2, ntfy.count)
}

func TestAChannelThatFailsSaysSoOnceUntilItHasWorked(t *testing.T) {
	r, ntfy := newRig(t), newPhone(t, http.StatusBadGateway)
	r.configure(fmt.Sprintf("alerts.ntfy_url = '%s'", ntfy.url))
	shown := r.timesShown("ntfy failed: HTTP 502")
	r.alerts("blocked", "wrong with ntfy")
	client := r.attach("main")
	eventually(t, "notices", 1, shown)
	r.alerts("blocked", "wrong with ntfy")
	r.want("%0", "#{@agent_trouble_ntfy}", "told")

	ntfy.answers(http.StatusOK)
	r.alerts("blocked", "by ntfy")
	steadily(t, "notices", 1, shown)
	ntfy.answers(http.StatusBadGateway)
	r.alerts("blocked", "wrong with ntfy")
	eventually(t, "notices", 2, shown)
	omits(t, client.received(), "SECRET")
}
