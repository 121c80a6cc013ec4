package alert

import (
	"slices"
	"strings"
	"unicode"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// Outgoing returns the alert as it may leave the machine. Each pane is built anew, so a field that is not named here
// stays at home. A remote channel must take every word that it sends from the result.
func (a Alert) Outgoing(settings config.Alerts) Alert {
	out := Alert{Kind: a.Kind, To: a.To, Sessions: a.Sessions, Lang: a.Lang, At: a.At}
	out.Window = core.PlanWindow{
		Agent: a.Window.Agent, Limit: a.Window.Limit, Minutes: a.Window.Minutes, Percent: a.Window.Percent, ResetsAt: a.Window.ResetsAt,
	}
	if settings.SendRequest {
		out.Window.Folder = a.Window.Folder
	}
	for _, pane := range a.Panes {
		told := whoAndState(pane)
		if settings.SendRequest || a.Kind == Test { // a test's words are ours
			told.Message = pane.Message
		}
		if settings.SendRequest {
			told.Window = pane.Window
			told.Alias = pane.Name()
			told.Dir = pane.Dir
			told.Conversation.Dir = pane.Conversation.Dir
			told.Conversation.ID = pane.Conversation.ID
		}
		if settings.SendAnswer {
			told.Answer = pane.Answer
			told.Conversation.Title = pane.Conversation.Task()
		}
		out.Panes = append(out.Panes, told)
	}
	return out
}

// whoAndState returns what may always leave: the agent's names, and our own codes and numbers.
func whoAndState(pane core.Pane) core.Pane {
	name, window := names(pane)
	return core.Pane{
		ID:          pane.ID,
		Session:     pane.Session,
		WindowIndex: pane.WindowIndex,
		Window:      window,
		Label:       pane.Label,
		Alias:       name,
		Auto:        pane.Auto,
		AutoState:   core.AutoState{Turn: pane.AutoState.Turn, Last: pane.AutoState.Last},
		Record: core.Record{
			Agent:   pane.Agent,
			Phase:   pane.Phase,
			Message: toolOf(pane),
			Since:   pane.Since,
			Unseen:  pane.Unseen,
			Ending:  core.Ending{Outcome: pane.Outcome, ResetsAt: pane.ResetsAt, Asks: pane.Asks},
			Private: core.Private{
				Changed: pane.Changed,
				Dialog:  pane.Dialog,
				Turn:    pane.Turn,
				Origin:  core.Origin{Via: pane.Origin.Via, Host: pane.Origin.Host},
				Usage:   core.Usage{Used: pane.Usage.Used, Window: pane.Usage.Window},
			},
		},
	}
}

// names returns what the agent and its window may be called. tmux and shells name windows after titles and command
// lines, so only a single word that tmux did not choose is taken for a name. For any other, the agent's stands in.
func names(pane core.Pane) (name, window string) {
	inCommand := func(r rune) bool { return unicode.IsSpace(r) || r == '=' }
	if !pane.AutoNamed && !strings.ContainsFunc(pane.Window, inCommand) {
		return pane.Name(), pane.Window
	}
	if strings.HasPrefix(pane.Alias, core.SanitizeLine(pane.Window)) {
		pane.Alias = ""
	}
	pane.Window = ""
	return pane.Name(), pane.Name()
}

// commonTools are the only words of a request that leave unasked. A message does not say whether it starts with a
// tool, a question or a command, and the name of a user's own tool can tell of their work.
var commonTools = []string{
	"bash", "shell", "powershell", "run_shell_command", "run_commands", "exec_command",
	"edit", "multiedit", "notebookedit", "apply_patch", "write", "write_file",
	"read", "read_file", "view", "glob", "grep",
	"fetch", "webfetch", "web_fetch", "websearch", "web_search",
}

// toolOf returns the tool that a dialog asks to use, such as "Bash" for "Bash: make test", or "".
func toolOf(pane core.Pane) string {
	tool, _, _ := strings.Cut(pane.Message, ": ")
	if !pane.Phase.HasDialog() || !slices.Contains(commonTools, strings.ToLower(tool)) {
		return ""
	}
	return tool
}
