package test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// setupNtfy returns the address of a server whose subscriber presses each button at once. It must be sent no token.
func setupNtfy(t *testing.T) string {
	taps := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") != "" {
			t.Error("the server got the token of another")
		}
		encoded := strings.TrimSuffix(strings.TrimPrefix(request.Header.Get("X-Actions"), "=?UTF-8?B?"), "?=")
		if actions, _ := base64.StdEncoding.DecodeString(encoded); len(actions) > 0 {
			taps <- gjson.GetBytes(actions, "0.body").Str
		}
		for request.Method == http.MethodGet {
			w.(http.Flusher).Flush()
			select {
			case token := <-taps:
				fmt.Fprintf(w, `{"event":"message","id":"a","message":%q}`+"\n", token)
			case <-request.Context().Done():
				return
			}
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func TestPhoneSetupKeepsOnlyWhatHasPassedItsTest(t *testing.T) {
	r := bareRig(t)
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	before := fmt.Sprintf("# mine\n[alerts]\nntfy_url = '%s/old'\nntfy_token = 'tk_old'\n", broken.URL)
	r.configure(before)
	setUp := func(answer, server string) result {
		return r.runWith(answer, "agent-state", "phone", "ntfy", "--server", server)
	}
	mentions(t, setUp("y\n", broken.URL).stderr, "404", "as they were before")
	r.wantFile(configFile, before)

	server := setupNtfy(t)
	mentions(t, setUp("n\n", server).stdout, "without buttons")
	omits(t, r.read(configFile), "send_request", "ntfy_reply_url", "tk_old")

	got := setUp("y\n", server)
	mentions(t, got.stdout+got.stderr, "press the buttons", "It works.")
	topic := regexp.MustCompile(`agents-\w{26}`).FindString(got.stdout)
	mentions(t, r.read(configFile), server+"/"+topic+"'", "answers-", "send_request = true")
	omits(t, r.ok("agent-state", "config")+r.ok("agent-state", "phone")+r.run("agent-state", "doctor").stdout, topic, "answers-")

	r.ok("agent-state", "phone", "off")
	r.wantFile(configFile, "# mine\n[alerts]\n")
}

func TestASecretClosesTheConfigToOthers(t *testing.T) {
	r := bareRig(t)
	r.configure("")
	target := r.write("dotfiles/config.toml", "[alerts]\ntelegram_token = '1:old'\n")
	r.write("dotfiles/.git/HEAD", "")
	must(t, os.Chmod(target, 0o644))
	must(t, os.Remove(r.path(configFile)))
	must(t, os.Symlink(target, r.path(configFile)))
	mentions(t, r.run("agent-state", "doctor").stdout, "open to other users", "telegram_token has no effect without alerts.telegram_chat")

	got := r.run("agent-state", "config", "set", "alerts.telegram_token", "1:new")
	mentions(t, got.stderr, "git work tree")
	omits(t, got.stdout+got.stderr+r.run("agent-state", "doctor").stdout, "1:new", "open to other users")
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != 0o600 || !strings.Contains(r.read(target), "1:new") {
		t.Errorf("the link's target has mode %v and holds %q", info.Mode(), r.read(target))
	}
}
