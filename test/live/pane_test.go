//go:build live

package live

import (
	"regexp"
	"strings"
	"time"
)

// tracedPane is the first pane after the one that the client watches.
// A trace wraps the events of any further pane in an "other" event.
const tracedPane = "%1"

// typingPause keeps keys apart: agents take a quick burst for a paste, or for one escape sequence.
const typingPause = 300 * time.Millisecond

// pane is a shell in a window of its own.
type pane struct {
	*stage
	id     string
	dialog string // the pattern of the dialog that was last opened
}

func (st *stage) newPane() *pane {
	p := &pane{stage: st}
	p.id = st.tmux(append([]string{"new-window", "-d", "-P", "-F", "#{pane_id}", "-c", st.project}, shell...)...)
	p.watchFormats()
	return p
}

// watchFormats notes each change in what tmux says about the pane.
func (p *pane) watchFormats() {
	const format = "#{pane_current_command}\t#{pane_title}\t#{@agent_state}\t#{@agent_msg}"
	types := []string{"command", "title", "shown", "message"}
	last := make([]string, len(types))
	p.watch(func() {
		row, err := output(p.tmuxCommand("display-message", "-p", "-t", p.id, format))
		if err != nil {
			p.t.Error(err)
			return
		}
		for i, value := range strings.SplitN(row, "\t", len(types)) {
			if value != last[i] {
				last[i] = value
				p.note(event{Type: types[i], Value: &value})
			}
		}
	})
}

func (p *pane) note(e event) {
	if p.id != tracedPane {
		e = event{Type: "other", Pane: p.id, Event: new(e)}
	}
	p.journal.add(e)
}

func (p *pane) format(format string) string {
	return p.tmux("display-message", "-p", "-t", p.id, format)
}

func (p *pane) text() string {
	return p.tmux("capture-pane", "-p", "-t", p.id)
}

func (p *pane) shows(pattern string) bool {
	return regexp.MustCompile(pattern).MatchString(p.text())
}

func (p *pane) await(pattern string) {
	p.until("the screen to show "+pattern, func() bool { return p.shows(pattern) })
}

func (p *pane) awaitGone(pattern string) {
	p.until("the screen to lose "+pattern, func() bool { return !p.shows(pattern) })
}

func (p *pane) until(what string, done func() bool) {
	if !p.poll(done) {
		p.t.Fatalf("gave up waiting for %s in pane %s:\n%s", what, p.id, p.text())
	}
}

func (p *pane) press(keys ...string) {
	for i, key := range keys {
		if i > 0 {
			p.hold(typingPause)
		}
		p.note(event{Type: "keys", Keys: []string{key}})
		p.tmux("send-keys", "-t", p.id, key)
	}
}

func (p *pane) submit(text string) {
	p.tmux("send-keys", "-t", p.id, "-l", text)
	p.await(regexp.QuoteMeta(text))
	p.hold(typingPause)
	p.note(event{Type: "prompt", Text: &text})
	p.tmux("send-keys", "-t", p.id, "Enter")
}
