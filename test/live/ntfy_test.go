//go:build live

package live

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

func hasNtfy() bool {
	_, err := exec.LookPath(*ntfyProgram)
	return err == nil
}

// serveNtfy starts ntfy's own server on loopback, points the plugin at it, and returns the address of the alerts' topic.
func (p *pane) serveNtfy() string {
	program, err := exec.LookPath(*ntfyProgram)
	must(p.t, err)
	program, err = filepath.Abs(program)
	must(p.t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(p.t, err)
	address := free.Addr().String()
	must(p.t, free.Close())

	server := p.command(program, "serve", "--config", os.DevNull, "--listen-http", address)
	must(p.t, server.Start())
	p.t.Cleanup(func() {
		_ = server.Process.Kill() // it may have failed to start
		_ = server.Wait()
	})
	p.until("ntfy to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
	p.write(".config/agent-state/config.toml", fmt.Sprintf(
		"[alerts]\nntfy_url = 'http://%s/alerts'\nntfy_reply_url = 'http://%[1]s/replies'\nsend_request = true\n", address))
	return "http://" + address + "/alerts"
}

// awaitMessage returns the first message of a topic that holds some words.
func (p *pane) awaitMessage(topic, words string) (found gjson.Result) {
	p.until(fmt.Sprintf("a message with %q", words), func() bool {
		for line := range strings.Lines(p.request(http.MethodGet, topic+"/json?poll=1", "")) {
			if found = gjson.Parse(line); strings.Contains(found.Get("message").Str, words) {
				return true
			}
		}
		p.hold(time.Second) // the server takes only 60 requests in a burst
		return false
	})
	return found
}

// tap presses a button of the message that shows a command, as ntfy's apps do.
func (p *pane) tap(topic, command, label string) {
	message := p.awaitMessage(topic, command)
	button := message.Get(fmt.Sprintf("actions.#(label==%q)", label))
	if button.Get("action").Str != "http" {
		p.t.Fatalf("no button %q in %s", label, message.Raw)
	}
	p.note(event{Type: "keys", Keys: []string{"1"}})
	p.request(http.MethodPost, button.Get("url").Str, button.Get("body").Str)
	p.resume()
}

func (p *pane) request(method, address, body string) string {
	request, err := http.NewRequestWithContext(p.ctx, method, address, strings.NewReader(body))
	must(p.t, err)
	response, err := http.DefaultClient.Do(request)
	must(p.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(p.t, err)
	if response.StatusCode != http.StatusOK {
		p.t.Fatalf("%s %s: %s: %s", method, address, response.Status, text)
	}
	return string(text)
}
