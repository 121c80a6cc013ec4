//go:build live

package live

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// What the model says and does, for scenarios to look for.
const (
	lastWords    = "Finito"
	refrain      = "more to say"
	refusal      = "mock refuses"
	shortCommand = "touch made.txt && sleep 2"
	longCommand  = "touch made.txt && sleep 30"
	question     = "Which colour?"
	childPrompt  = "play:child"
)

var colours = []object{{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cold"}}

// reply is the model's answer to one request.
type reply struct {
	text  string
	takes time.Duration
	call  call // follows the text, if it has a name
	fails bool // with a status worth a retry the first time, and then for good
}

type call struct {
	name      string
	arguments object
}

// callAfterThought leaves the agent working for long enough to be judged.
func callAfterThought(c call) reply {
	return reply{text: "Let me think about that first.", takes: 2500 * time.Millisecond, call: c}
}

// scripts maps the word after "play:" in a prompt to the replies of that turn.
func scripts(t tools) map[string][]reply {
	answer := reply{text: "Here is what I have found. " + lastWords + ".", takes: 3 * time.Second}
	return map[string][]reply{
		"plain":        {answer},
		"endless":      {{text: strings.Repeat("There is "+refrain+".\n\n", 60), takes: time.Minute}},
		"silent":       {{text: lastWords, takes: time.Minute}},
		"failure":      {{takes: 1500 * time.Millisecond, fails: true}},
		"command":      {callAfterThought(t.run(shortCommand)), answer},
		"long-command": {callAfterThought(t.run(longCommand)), answer},
		"question":     {callAfterThought(t.ask), answer},
		"delegate":     append(slices.Clone(t.delegate), answer),
		"child":        {callAfterThought(t.run(shortCommand)), {text: "My part is over.", takes: time.Second, call: t.report}},
	}
}

// dialect is one vendor's API.
type dialect struct {
	// read finds the turn that a request belongs to.
	read func(path string, body gjson.Result) turn
	// write sends a reply in the vendor's form.
	write func(out *stream, r reply)
}

// turn says how far a script has got.
type turn struct {
	script string
	step   int
	aside  string // the answer to a request that the agent makes for itself, such as for a title
}

var scriptName = regexp.MustCompile(`play:([a-z-]+)`)

// hear starts the turn anew if the user's text names a script.
func (t *turn) hear(text string) {
	if match := scriptName.FindStringSubmatch(text); match != nil {
		*t = turn{script: match[1]}
	}
}

// model is a mock that plays scripts.
type model struct {
	dialect
	scripts  map[string][]reply
	requests atomic.Int64
	failed   atomic.Bool
}

func (m *model) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil || request.Method != http.MethodPost {
		http.NotFound(w, request)
		return
	}
	out := &stream{w: w, request: request, id: m.requests.Add(1)}
	turn := m.read(request.URL.Path, gjson.ParseBytes(body))
	r := reply{text: turn.aside}
	if script := m.scripts[turn.script]; turn.step < len(script) {
		r = script[turn.step]
	}
	switch {
	case !r.fails:
		m.write(out, r)
	case m.failed.Swap(true):
		out.fail(r.takes, http.StatusBadRequest, "The "+refusal+".")
	default:
		out.fail(r.takes, http.StatusInternalServerError, "Try again.")
	}
}

// stream is one response. Its writes may fail unseen: an interrupted agent hangs up.
type stream struct {
	w       http.ResponseWriter
	request *http.Request
	id      int64
}

// name returns an identifier that no other response has.
func (s *stream) name(prefix string) string {
	return fmt.Sprint(prefix, "_", s.id)
}

// whole sends a response that is not streamed.
func (s *stream) whole(status int, body object) {
	s.w.Header().Set("Content-Type", "application/json")
	s.w.WriteHeader(status)
	_, _ = io.WriteString(s.w, toJSON(body))
}

func (s *stream) fail(after time.Duration, status int, message string) {
	s.pause(after)
	s.whole(status, object{"type": "error", "error": object{"type": "mock_error", "code": status, "message": message}})
}

// send writes a server-sent event, named after its type if it has one.
func (s *stream) send(data object) {
	s.w.Header().Set("Content-Type", "text/event-stream")
	if name, ok := data["type"]; ok {
		_, _ = fmt.Fprintf(s.w, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(s.w, "data: %s\n\n", toJSON(data))
	_ = http.NewResponseController(s.w).Flush()
}

// spell sends an event for each word, spread over the time that the reply takes.
func (s *stream) spell(r reply, event func(word string) object) {
	words := strings.SplitAfter(r.text, " ")
	for _, word := range words {
		s.pause(r.takes / time.Duration(len(words)))
		s.send(event(word))
	}
}

func (s *stream) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-s.request.Context().Done():
	}
}
