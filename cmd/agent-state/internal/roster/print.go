package roster

import (
	"cmp"
	"html"
	"io"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// Wide is the width from which the task and the message each have a column.
const Wide = 120

// Table returns a heading and a line for each agent. To fit a width other than 0, it drops the details and cuts the texts.
// Below Wide, an agent with both a task and a message gets a second line.
func (r Roster) Table(width int) []string {
	now := r.App.Now()
	details, names := r.Details(r.Agents), r.ShortNames(width)
	rows := [][]string{lang.Texts("PANE", "STATE", "FOR", "AGENT", "NAME", "WINDOW", "DIRECTORY", "BRANCH", "MODEL", "CONTEXT", "MEMORY", "TASK", "MESSAGE")}
	memory := r.Memory(r.Agents)
	below := map[int]string{} // by row
	for _, pane := range r.Agents {
		detail, state, name, task, message := details[pane.ID], State(pane), names[pane.ID], Task(pane), Message(pane, now)
		if pane.Mark() == core.StatusFailed {
			state = cmp.Or(r.Marks[core.StatusFailed].Glyph, "✗") + " " + state
		}
		if pane.Muted {
			state += " (" + lang.Text("muted") + ")"
		}
		message = cmp.Or(message, detail.Doing(pane, now))
		if detail.ShellRuns {
			message = strings.TrimSuffix(lang.Text("a shell still runs")+" · "+message, " · ")
		}
		switch {
		case width == 0:
			name = pane.Name()
		case width >= Wide:
			task = format.Cut(task, width/5)
		case task != "":
			rows[0][len(rows[0])-1] = lang.Text("TASK OR MESSAGE")
			below[len(rows)], message, task = message, task, ""
		}
		rows = append(rows, []string{
			pane.ID, state, Age(pane, now), pane.Who(), name, Place(pane),
			r.App.Path(pane.Dir), detail.Branch, detail.Model, detail.Context(), MemorySize(memory[pane.ID]), task, message,
		})
	}
	if width == 0 {
		return format.Table(rows)
	}
	var lines []string
	for i, line := range format.Fit(rows, width, lang.Texts("MODEL", "BRANCH", "DIRECTORY", "MEMORY", "WINDOW", "AGENT")...) {
		lines = append(lines, line)
		if below[i] != "" {
			lines = append(lines, format.Cut("      ↳ "+below[i], width))
		}
	}
	return lines
}

// OneLine returns the counts and the first agent that waits: "2 blocked, 1 failed, 3 working; api 4m".
func (r Roster) OneLine() string {
	var parts []string
	counts := r.Counts()
	for _, mark := range core.Marks {
		if counts[mark] > 0 {
			parts = append(parts, lang.Textf("%d %s", counts[mark], lang.Text(string(mark))))
		}
	}
	line := strings.Join(parts, lang.Text(", "))
	if len(r.Agents) > 0 && r.Agents[0].Mark().Waits() {
		line += "; " + r.Agents[0].Name() + " " + Age(r.Agents[0], r.App.Now())
	}
	return line
}

// Counts returns how many agents there are with each mark.
func (r Roster) Counts() map[core.Status]int {
	counts := map[core.Status]int{}
	for _, pane := range r.Agents {
		counts[pane.Mark()]++
	}
	return counts
}

// Listed is an agent in the JSON of list, watch, send and wait. It is a promise: fields may be added, but none may change.
type Listed struct {
	// Pane is the pane's id, such as %3.
	Pane string `json:"pane"`
	// Number is the agent's number, as in the strip. It is 0 for a moment after the agent starts.
	Number int `json:"number"`
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// Name is the agent's name.
	Name string `json:"name"`
	// State is "blocked", "working" or "idle". An agent that has crashed is idle.
	State string `json:"state"`
	// Unseen says whether it has finished or failed, and you have not looked yet.
	Unseen bool `json:"unseen"`
	// Muted says whether its alerts are off.
	Muted bool `json:"muted"`
	// Since is when the state began, in Unix seconds.
	Since int64 `json:"since"`
	// Message is what is being asked, or the error.
	Message string `json:"message"`
	// Session is the pane's tmux session. If it is in several, this is the first by name.
	Session string `json:"session"`
	// Window is the name of its window.
	Window string `json:"window"`
	// WindowIndex is the number of that window.
	WindowIndex int `json:"window_index"`
	// Directory is the pane's directory.
	Directory string `json:"directory"`
	// Branch is that directory's git branch or, if detached, its commit.
	Branch string `json:"branch"`
	// Model is the model in use.
	Model string `json:"model"`
	// ContextUsed is the number of tokens in the context.
	ContextUsed int64 `json:"context_used"`
	// ContextWindow is the number of tokens that the context can hold.
	ContextWindow int64 `json:"context_window"`
	// ShellRunning is true if an idle agent has left a shell running, and otherwise absent. Claude Code, Copilot CLI and Qwen
	// Code tell this.
	ShellRunning bool `json:"shell_running,omitzero"`
	// Prompt is the start of the latest prompt, if that is among the last 2,000 lines of the transcript. Otherwise only the first is known.
	Prompt string `json:"prompt"`
	// Step is the tool that is running, such as "Bash: make test", for Claude Code, Codex, Gemini CLI, pi, Qwen Code and Copilot
	// CLI.
	Step string `json:"step"`
	// ProgressAt is when the agent last wrote to its transcript, reported or changed its state, in Unix seconds. The screen does
	// not count.
	ProgressAt int64 `json:"progress_at"`
	// Memory is the resident memory of the agent, its launcher and all that it has started. It is absent for a remote agent.
	// Only list has it, since watch would take each move for a change. Codex's daemon counts for the Codex that started it, and
	// outlives close.
	Memory int64 `json:"memory_bytes,omitzero"`
	core.TurnFields
}

// WriteJSON writes the counts and the agents as one line of JSON.
func (r Roster) WriteJSON(out io.Writer) error {
	details, agents := r.Details(r.Agents), []Listed{}
	memory := r.Memory(r.Agents)
	counts := map[core.Status]int{}
	for _, status := range core.Statuses {
		counts[status] = 0
	}
	for _, pane := range r.Agents {
		counts[pane.ListedStatus()]++
		listed := List(pane, details[pane.ID])
		listed.Memory = memory[pane.ID]
		agents = append(agents, listed)
	}
	return format.JSON(out, struct {
		// Counts are the numbers of blocked, working, unseen and idle agents in panes. Each is counted once: idle does not include
		// the unseen ones, and one that has failed counts as either unseen or idle.
		Counts map[core.Status]int `json:"counts"`
		// Agents are the agents in panes.
		Agents []Listed `json:"agents"`
		// Outside are the background sessions. The field is absent if there are none, so write `.outside[]?` in jq.
		Outside []listedOutside `json:"outside,omitempty"`
		// Ended are the agents that have ended. The field is there only with --all.
		Ended []listedEnded `json:"ended,omitzero"`
	}{counts, agents, r.listOutside(), r.listEnded()})
}

// List returns an agent as the JSON has it.
func List(pane core.Pane, detail Detail) Listed {
	listed := Listed{
		Pane: pane.ID, Number: pane.Number, Agent: pane.Agent, Name: pane.Name(),
		State: pane.ListedState().String(), Unseen: pane.ListedStatus() == core.StatusUnseen,
		Muted: pane.Muted, Since: pane.Since, Message: pane.Message,
		Session: pane.Session, Window: pane.Window, WindowIndex: pane.WindowIndex, Directory: pane.Dir,
		TurnFields: pane.TurnFields(),
	}
	listed.SetDetail(detail)
	return listed
}

// SetDetail fills in the fields that come from files.
func (l *Listed) SetDetail(detail Detail) {
	l.Branch, l.Model = detail.Branch, detail.Model
	l.ContextUsed, l.ContextWindow = detail.Used, detail.Window
	l.ShellRunning = detail.ShellRuns
	l.Prompt, l.Step, l.ProgressAt = detail.Prompt, detail.Step, detail.ProgressAt
}

// WriteWaybar writes what a custom module of waybar reads. Its texts are Pango markup, and an empty text hides the module.
func (r Roster) WriteWaybar(out io.Writer) error {
	now := r.App.Now()
	var class core.Status
	var lines []string
	for _, pane := range r.Agents {
		class = cmp.Or(class, pane.Mark())
		line := strings.TrimSpace(pane.Name() + " " + State(pane) + " " + Age(pane, now))
		if text := cmp.Or(Message(pane, now), Task(pane)); text != "" {
			line += ": " + format.Cut(text, 80)
		}
		lines = append(lines, line)
	}
	return format.JSON(out, struct {
		// Text is what --format oneline prints.
		Text string `json:"text"`
		// Tooltip is a line for each agent.
		Tooltip string `json:"tooltip"`
		// Class is the most urgent of "blocked", "failed", "unseen", "working" and "idle".
		Class core.Status `json:"class"`
	}{html.EscapeString(r.OneLine()), html.EscapeString(strings.Join(lines, "\n")), class})
}
