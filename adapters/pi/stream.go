package pi

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// run is what the events have told of one pi process.
type run struct {
	running, compacting, asking bool
	question                    string
	// request is the extension's account of the open dialog, unless that is too large.
	request string
	// subject is the command or path of the tool call that began last, which is the one that a confirm is about.
	subject string
	// ending is how the run would end if it ended now.
	ending core.Claim
	// resetsAt is when the provider, in its latest response, has said that a limit ends.
	resetsAt     int64
	quit         bool
	conversation core.Conversation
	usage        core.Usage
}

func stream(core.Process) func(string) (core.Report, bool) {
	r := &run{ending: core.Claim{Quiet: true}}
	return func(line string) (core.Report, bool) { return r.read(line, r.take) }
}

func (r *run) read(line string, take func(event gjson.Result)) (core.Report, bool) {
	event, ctx := gjson.Get(line, "event"), gjson.Get(line, "ctx")
	if argv := gjson.Get(line, "argv"); argv.IsArray() {
		r.conversation.Args = commandLine(argv)
	}
	if !event.Exists() {
		return core.Report{}, false
	}
	r.conversation = r.conversation.With(core.Conversation{ID: core.SanitizeLine(ctx.Get("sessionId").Str), Title: ctx.Get("sessionName").Str})
	take(event)
	r.usage = r.usage.With(core.Usage{
		Model: ctx.Get("model.id").Str, Used: ctx.Get("contextUsage.tokens").Int(), Window: ctx.Get("contextUsage.contextWindow").Int(),
		Transcript: ctx.Get("sessionFile").Str,
	})
	report := core.Report{
		Claim: r.claim(), Usage: r.usage, Reporter: core.FromAgent, Conversation: r.conversation,
		Headless: ctx.Get("hasUI").Type == gjson.False || ctx.Get("mode").Str == "rpc",
	}
	if report.State == core.Blocked {
		report.Payload = r.request
	}
	return report, true
}

func (r *run) claim() core.Claim {
	switch {
	case r.quit:
		return core.Claim{}
	case r.running && r.asking: // outside a run it is a menu that the person opened
		return core.Claim{State: core.Blocked, Message: r.question}
	case r.running || r.compacting:
		return core.Claim{State: core.Working}
	}
	ending := r.ending
	ending.State = core.Idle
	return ending
}

func (r *run) take(event gjson.Result) {
	switch event.Get("type").Str {
	case "input":
		r.conversation = r.conversation.With(core.Conversation{Prompt: event.Get("text").Str})
	case "agent_start":
		r.running, r.ending, r.resetsAt = true, core.Claim{}, 0
	case "after_provider_response":
		r.resetsAt = resetOf(event)
	case "agent_before_settle":
		if event.Get("outcome").Str == "error" && !r.ending.Outcome.IsFailure() {
			r.ending = tool.Failure("")
		}
	case "agent_settled": // agent_end is not the end: retries and compaction follow it
		r.running = false
		if event.Get("aborted").Bool() {
			r.ending = core.Claim{Quiet: true}
		}
	case "ui_prompt_start":
		r.asking, r.question, r.request = true, event.Get("title").Str, event.Get("request").Raw
		if event.Get("kind").Str == "confirm" && !strings.Contains(r.question, r.subject) {
			r.question += " " + r.subject
		}
	case "tool_execution_start":
		r.subject = cmp.Or(event.Get("args.command").Str, event.Get("args.path").Str)
	case "ui_prompt_end":
		r.asking = false
	case "session_before_compact":
		r.compacting = true
	case "session_compact", "session_compact_failed":
		r.compacting = false
		if !r.running {
			r.ending = core.Claim{Quiet: event.Get("aborted").Bool()}
		}
	case "message_end":
		r.subject = ""
		if message := event.Get("message"); message.Get("role").Str == "assistant" {
			r.ending = r.endingOf(message)
		}
	case "session_shutdown":
		*r = run{
			ending: core.Claim{Quiet: true}, quit: event.Get("reason").Str == "quit",
			conversation: core.Conversation{Args: r.conversation.Args},
		}
	}
}

// endingOf returns how the run ends if this message of the model's is the last.
func (r *run) endingOf(message gjson.Result) core.Claim {
	if failure := message.Get("errorMessage").Str; failure != "" {
		ending := tool.Failure(failure)
		if r.resetsAt != 0 {
			ending.Outcome, ending.ResetsAt = core.Limited, r.resetsAt
		}
		return ending
	}
	text := message.Get(`content|@reverse|#(type=="text").text`).Str
	return core.Claim{Question: core.TrailingQuestion(text), Ending: core.Ending{Answer: core.SanitizeLine(text)}}
}

// resetOf returns the time that a response of status 429 gives, or 0. Retry-After is a date, or seconds from the response's own date.
func resetOf(response gjson.Result) int64 {
	if response.Get("status").Int() != 429 {
		return 0
	}
	after := response.Get("headers.retry-after").Str
	if at, err := time.Parse(time.RFC1123, after); err == nil {
		return at.Unix()
	}
	seconds, err := strconv.ParseUint(after, 10, 31)
	if err != nil {
		return 0
	}
	sent, err := time.Parse(time.RFC1123, response.Get("headers.date").Str)
	if err != nil {
		sent = time.Now()
	}
	return sent.Unix() + int64(seconds)
}
