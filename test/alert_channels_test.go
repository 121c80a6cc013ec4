package test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
)

// awkward is a message that would be an escape sequence, a header, markup, AppleScript or shell code if it were not kept as text.
const (
	awkward     = "\x1b]0;x\a\r\nX-Email: a <b>&amp;</b> \" & (do shell script \"id\") $(id); é"
	awkwardLine = `]0;x X-Email: a <b>&amp;</b> " & (do shell script "id") $(id); é`
)

// receiver is a web server on loopback. It hangs on /hang, redirects /moved, refuses /denied and keeps all else.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	requests map[string]request
}

type request struct {
	header http.Header
	body   string
}

func newReceiver(t testing.TB) *receiver {
	receiver, release := &receiver{requests: map[string]request{}}, make(chan struct{})
	receiver.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch path := r.URL.Path; {
		case path == "/hang":
			<-release
		case strings.HasPrefix(path, "/moved"):
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case strings.HasPrefix(path, "/denied"):
			http.Error(w, r.URL.String(), http.StatusForbidden)
		default:
			receiver.mu.Lock()
			defer receiver.mu.Unlock()
			receiver.requests[r.Method+" "+path] = request{r.Header, string(body)}
		}
	}))
	t.Cleanup(receiver.Close)
	t.Cleanup(func() { close(release) })
	return receiver
}

func (r *receiver) got(route string) request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests[route]
}

func TestNtfyTheWebhookAndTheCommandGetTheAlert(t *testing.T) {
	r, web := newRig(t), newReceiver(t)
	r.configure(fmt.Sprintf("[alerts]\nsend_request = true\nntfy_url = '%s/topic'\nntfy_token = 'tk_made_up'\nwebhook_url = '%[1]s/hook'\ncommand = ['sh', '-c', 'cat >~/alert']", web.URL))
	pane := r.window("-n", "日本")
	r.report("--agent", "=?UTF-8?B?Cg==?=", pane, "blocked", awkward)
	r.wantAlertNote(pane, "by command, ntfy, sound, webhook.")

	const title = "=?UTF-8?B?Cg==?= in 1:日本 needs you"
	ntfy := web.got("POST /topic")
	decoded, err := new(mime.WordDecoder).DecodeHeader(ntfy.header.Get("X-Title"))
	must(t, err)
	got := []string{decoded, ntfy.body, ntfy.header.Get("X-Priority"), ntfy.header.Get("Authorization"), ntfy.header.Get("X-Email")}
	if want := []string{title, awkwardLine, "high", "Bearer tk_made_up", ""}; !reflect.DeepEqual(got, want) {
		t.Errorf("ntfy got %q, want %q", got, want)
	}

	hook := web.got("POST /hook")
	if hook.body != r.read("alert") || hook.header.Get("Content-Type") != "application/json" || hook.header.Get("Authorization") != "" {
		t.Errorf("the webhook got %v, and the command %q", hook, r.read("alert"))
	}
	var body map[string]any
	var since float64
	must(t, json.Unmarshal([]byte(hook.body), &body))
	must(t, json.Unmarshal([]byte(r.format(pane, "#{@agent_since}")), &since))
	want := map[string]any{"kind": "change", "title": title, "body": awkwardLine, "agents": []any{map[string]any{
		"agent": "=?UTF-8?B?Cg==?=", "label": "", "state": "blocked", "message": awkwardLine, "since": since,
		"pane": pane, "session": "main", "window": "日本", "window_index": 1.0, "name": "日本", "directory": r.home, "branch": "",
		"outcome": "", "resets_at": 0.0, "task": "", "answer": "", "session_id": "", "turn": 1.0, "host": "", "auto": false,
		"dialog": r.format(pane, "#{@agent_dialog}"),
	}}}
	if !reflect.DeepEqual(body, want) {
		t.Errorf("the body is %v, want %v", body, want)
	}
}

func TestAChannelThatHangsDelaysNoOtherAndNoLaterAlert(t *testing.T) {
	r, web := newRig(t), newReceiver(t)
	r.configure(fmt.Sprintf("[alerts]\nsend_request = true\nwebhook_url = '%s/hang'\nntfy_url = '%[1]s/topic'\ncommand = ['false']", web.URL))
	r.report("%0", "blocked", "first")
	r.awaitSounds(1)
	r.report(r.window(), "blocked", "second")
	r.awaitSounds(2)
	wantText(t, "ntfy", "second", func() string { return web.got("POST /topic").body })
	r.wantLog("agent-alert: command: false: exit status 1")
}

func TestAlertTestReportsEachChannelAndKeepsSecrets(t *testing.T) {
	r, web := newRig(t), newReceiver(t)
	client := r.attach("main")
	r.configure(fmt.Sprintf("[alerts]\nwebhook_url = '%s/hook'", web.URL))
	if got := r.ok("agent-state", "alert", "test"); strings.Count(got, " ok (") != 3 || !strings.Contains(web.got("POST /hook").body, `"kind":"test"`) {
		t.Errorf("got %q, want the message, the sound and the webhook", got)
	}
	wantText(t, "terminal", "This is a test.", client.received)
	r.awaitSounds(1)

	closed := httptest.NewServer(nil)
	closed.Close()
	for address, want := range map[string]string{
		web.URL + "/denied/SECRET?key=SECRET":                              "HTTP 403 Forbidden; check the token",
		web.URL + "/moved/SECRET":                                          "HTTP 307",
		strings.Replace(closed.URL, "//", "//user:SECRET@", 1) + "/SECRET": "connection refused",
		strings.Replace(web.URL, "http", "https", 1) + "/SECRET":           "HTTP response to HTTPS client",
		web.URL + "/%SECRET":                                               "not a valid URL",
		"ftp://SECRET":                                                     "config.toml:2: alerts.ntfy_url must",
	} {
		r.configure(fmt.Sprintf("[alerts]\nntfy_url = '%s'\nntfy_token = 'SECRET'", address))
		got := r.run("agent-state", "alert", "test")
		if got.code != 1 || !strings.Contains(got.stdout, want) || strings.Contains(got.stdout+got.stderr+r.log(), "SECRET") {
			t.Errorf("%s: got %+v, want exit 1 and %q, and no secret", address, got, want)
		}
	}
	if web.got("POST /elsewhere").header != nil {
		t.Error("a redirect was followed")
	}
}

func TestEachTerminalGetsTheSequenceThatItSpeaks(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\nterminal = true")
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	title, untagged := "4;1 in 1:api needs you", strings.NewReplacer("<", "‹", ">", "›").Replace(awkwardLine)
	body := strings.ReplaceAll(untagged, ";", ",")
	clients := map[*client]string{
		r.attach("main", "TERM_PROGRAM=iTerm.app"): "\x1b]9;4,1 in 1:api needs you: " + body + "\x1b\\\a",
		r.attach("main", "TERM_PROGRAM=WezTerm"):   "\x1b]777;notify;4,1 in 1:api needs you;" + body + "\x1b\\\a",
	}
	kitty := r.attach("main")
	kitty.press("\x1bP>|kitty(0.35.2)\x1b\\")
	wantText(t, "terminal types", "kitty", func() string { return r.tmux("list-clients", "-F", "#{client_termtype}") })

	r.report("--agent", "4;1", r.window("-n", "api"), "blocked", awkward)
	for client, want := range clients {
		wantText(t, "terminal", want, client.received)
	}
	wantText(t, "kitty", ":e=1:d=0;"+encode(title)+"\x1b\\", kitty.received)
	wantText(t, "kitty", ":e=1:d=1:p=body;"+encode(untagged)+"\x1b\\\a", kitty.received)
	r.wantLastSounds(1)
}

func TestOverSSHTheTerminalReplacesThePlayer(t *testing.T) {
	r := newRig(t)
	remote, pane := r.attach("main", "SSH_CONNECTION=127.0.0.1 50000 127.0.0.1 22"), r.window()
	r.report(pane, "blocked")
	wantText(t, "terminal", "\x1b]9;An agent in 1:", remote.received)
	r.wantAlertNote(pane, "sent at")
	r.wantLastSounds(0)

	channels := func(config string) string {
		r.configure(config)
		got := r.ok("agent-state", "alert", "test")
		return fmt.Sprintf("sound %t, terminal %t", strings.Contains(got, "\nsound "), strings.Contains(got, "\nterminal "))
	}
	check := func(config, want string) {
		t.Helper()
		if got := channels(config); got != want {
			t.Errorf("with %q: %s, want %s", config, got, want)
		}
	}
	check("alerts.terminal = false", "sound true, terminal false")
	check("sound.enabled = false", "sound false, terminal false")
	check("sound.player = 'pw-play'", "sound true, terminal false")
	r.attach("main")
	check("", "sound true, terminal false")
}

func TestTheProgramsOfMacOSGetTheTextAsArguments(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ndesktop = true")
	r.script("terminal-notifier", `printf '%s\n' "$@" >~/notifier; exit 1`)
	r.script("osascript", `printf '%s\n' "$@" >~/osascript`)
	pane := r.window("-n", "api")
	r.report("--agent", "-x", pane, "blocked", awkward)
	r.wantAlertNote(pane, "by osascript, sound;")
	r.wantLog("desktop: terminal-notifier: exit status 1")

	if got, want := r.read("osascript"), "end run\n--\n-x in 1:api needs you\n"+awkwardLine+"\n"; !strings.HasSuffix(got, want) {
		t.Errorf("osascript got %q, want it to end in %q", got, want)
	}
	text, click, _ := strings.Cut(r.read("notifier"), "-execute\n")
	if want := "-title\n\\-x in 1:api needs you\n-message\n\\" + awkwardLine + "\n"; text != want {
		t.Errorf("terminal-notifier got %q, want %q", text, want)
	}
	r.attach("main")
	r.ok("env", "-i", "/bin/sh", "-c", "PATH="+r.root+"/bin; export PATH; "+click)
	r.want(pane, "#{window_active}", "1")
}

func TestANotifierWithoutPermissionIsAFailure(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\ndesktop = true")
	r.script("terminal-notifier", "exit 3")
	r.script("osascript", "")
	printed := r.refused("alert", "test")
	mentions(t, printed, "terminal-notifier", "System Settings")
	omits(t, printed, "osascript")
}

func TestVTEGetsOnlyTheBell(t *testing.T) {
	r := newRig(t)
	r.configure("[alerts]\nterminal = true")
	r.attach("main", "VTE_VERSION=7800")
	mentions(t, r.ok("agent-state", "alert", "test"), "ok (bell)")
}
