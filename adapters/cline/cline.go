// Package cline adds what Cline's session files tell to what its screen shows. There an interrupt looks like a finish,
// and a long answer pushes the spinner out of sight.
package cline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

const (
	// searchEvery is how often a turn's session is looked for until it is found. Each search makes the next wait as much longer.
	searchEvery = 500 * time.Millisecond
	// beganSlack is how long after its true start a turn may have been noticed.
	beganSlack = 5 * time.Second
)

// Extend wraps the reader of the screen.
func Extend(agent *core.Agent) {
	screen := *agent
	agent.Watch = func(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
		folder := proc.Path(process.PID, cmp.Or(flag(process.Args, "--data-dir"), screen.Folder(getenv)))
		return (&watcher{
			screen: screen.Authority(process, getenv), pid: proc.InnerPID(process.PID),
			folder: filepath.Join(folder, "sessions"), resumed: flag(process.Args, "--id"),
			opened: opened{folder: filepath.Join(folder, "sessions")},
		}).read
	}
}

// flag returns the value of a flag, or "".
func flag(args []string, name string) string {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		} else if arg == name && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

type watcher struct {
	screen          func(core.View) core.Evidence
	pid             int
	folder, resumed string
	opened          opened

	// id is the session of the turn that began at began. It is looked for anew in each turn, since the person may open another.
	id              string
	began, searched core.UnixMicro
	wait            time.Duration
}

func (w *watcher) read(view core.View) core.Evidence {
	evidence, pane := w.screen(view), view.Pane
	if pane.Conversation.ID == "" && core.PlainName(strings.ToLower(w.resumed)) {
		evidence.Conversation.ID = w.resumed
	}
	title := view.Screen().Title
	if !pane.State.Active() || pane.Question {
		known := cmp.Or(evidence.Conversation.ID, pane.Conversation.ID)
		other := w.opened.conversation(title, pane.Dir, known, view.Now)
		if other.ID != "" {
			evidence.Conversation, w.resumed = other, ""
		}
		return evidence
	}
	w.opened.turnRuns(title)
	if pane.Began != w.began {
		w.id, w.began, w.wait = "", pane.Began, 0
	}
	if w.id == "" && (!w.searched.Within(w.wait, view.Now) || evidence.State == core.Idle) {
		w.id, w.searched, w.wait = w.search(pane), view.Now, w.wait+searchEvery
	}
	if w.id == "" || evidence.State != core.Idle && pane.Conversation.ID == w.id && pane.Conversation.Title != "" {
		return evidence
	}
	session := readSession(w.folder, w.id)
	evidence.Conversation, evidence.Usage.Model = core.Conversation{ID: w.id, Title: session.title}, session.model
	switch {
	case evidence.State != core.Idle:
	case session.status == "running" && (session.pid == w.pid || proc.Alive(session.pid)): // the hub may have died
		evidence.Claim = core.Claim{State: core.Working}
	case session.status == "idle":
		evidence.Claim = ending(evidence.Claim, readTurn(w.folder, w.id))
	}
	return evidence
}

// ending corrects the screen's view of a turn's end. Cline keeps no answer that was cut short.
func ending(shown core.Claim, last turn) core.Claim {
	switch {
	case last.answered: // also if its words begin like an error's
		return core.Claim{State: core.Idle, Question: core.TrailingQuestion(last.answer), Ending: core.Ending{Answer: core.SanitizeLine(last.answer)}}
	case last.prompt != "" && !shown.Outcome.IsFailure():
		return core.Claim{State: core.Idle, Quiet: true}
	}
	return shown
}

// search returns the id of the pane's session, or "" if that is not sure. One that runs in the hub has the hub's pid,
// and is known by its folder and by its last prompt, which the title shows.
func (w *watcher) search(pane core.Pane) string {
	shown, titled := strings.CutPrefix(pane.Title, "> ")
	shown = words(strings.TrimRight(shown, ".…"))
	var fitting []string
	for _, id := range changedSince(w.folder, pane.Began.Time().Add(-beganSlack)) {
		session := readSession(w.folder, id)
		switch {
		case !session.interactive, session.status == "completed": // /clear has just written the one that it ended
		case session.pid == w.pid:
			return id
		case id == pane.Conversation.ID && session.status == "running": // a prompt is stored only with its first answer
			fitting = append(fitting, id)
		case titled && session.dir == pane.Dir && strings.HasPrefix(words(cmp.Or(readTurn(w.folder, id).prompt, session.prompt)), shown):
			fitting = append(fitting, id)
		}
	}
	if slices.Contains(fitting, pane.Conversation.ID) {
		return pane.Conversation.ID
	} else if len(fitting) == 1 {
		return fitting[0]
	}
	return ""
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }
