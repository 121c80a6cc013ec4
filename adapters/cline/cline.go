// Package cline adds what Cline's session files tell to what its screen shows. There an interrupt looks like a finish,
// and a long answer pushes the spinner out of sight.
package cline

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
)

// Extend puts the session's files before the screen.
func Extend(described *source.Described) {
	agent := described.Agent
	if agent.Dialog != nil {
		agent.Dialog = uncut(agent.Dialog)
	}
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		data := proc.Path(process.PID, cmp.Or(flag(process.Args, "--data-dir"), agent.Folder(getenv)))
		folder := filepath.Join(data, "sessions")
		files := &files{described: described, pid: proc.InnerPID(process.PID), folder: folder, opened: opened{folder: folder}}
		return []core.Source{described.Dialogs(), files, described.Screen()}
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

// files reads the session of each turn.
type files struct {
	core.Silent
	described *source.Described
	pid       int
	folder    string
	turn      source.Turn
	opened    opened

	// id is the session of the turn that began at began. It is looked for anew in each turn, since the person may open another.
	id              string
	began, searched core.UnixMicro
	// wait is the time until the next search. Each one that fails makes it longer.
	wait time.Duration
	// named is what the session's file said when it was last read.
	named core.About
}

// read returns the session of the latest turn, or the zero one while that is not found.
func (f *files) read(view core.View, searchNow bool) session {
	if view.Began != f.began {
		f.id, f.began, f.wait, f.named = "", view.Began, 0, core.About{}
	}
	if f.id == "" && (searchNow || !f.searched.Within(f.wait, view.Now)) {
		f.id, f.searched, f.wait = f.search(view), view.Now, f.wait+timing.SearchEvery/4
	}
	if f.id == "" {
		return session{}
	}
	session := readSession(f.folder, f.id)
	f.named = core.About{Conversation: core.Conversation{ID: f.id, Title: session.title}, Usage: core.Usage{Model: session.model}}
	return session
}

func (f *files) Ending(view core.View) core.Signal {
	session := f.read(view, true)
	if session.status == "running" && (session.pid == f.pid || proc.Alive(session.pid)) { // the hub may have died
		return core.Signal{Claim: core.Claim{State: core.Working}, Cause: core.ByFile}
	}
	f.turn.Ends(view)
	f.opened.turnRuns(view.Screen().Title)
	if session.status != "idle" {
		return core.Signal{}
	}
	last := readTurn(f.folder, f.id)
	shown, _ := f.described.TurnEnd(view.Screen().Text)
	signal := core.Signal{Cause: core.ByFile}
	switch {
	case last.answered: // also if its words begin like an error's
		signal.State, signal.Question = core.Idle, core.TrailingQuestion(last.answer)
		signal.Ending = core.Ending{Outcome: core.Done, Answer: core.SanitizeLine(last.answer)}
	case last.prompt != "" && !shown.Outcome.IsFailure(): // Cline keeps no answer that was cut short
		signal.State, signal.Quiet = core.Idle, true
	}
	return signal
}

func (f *files) About(view core.View) core.About {
	title := view.Screen().Title
	if f.turn.Runs(view) {
		f.opened.turnRuns(title)
		if view.Began != f.began || f.named.Conversation.Title == "" {
			f.read(view, false)
		}
		return f.named
	}
	if other := f.opened.conversation(title, view.Dir, view.Conversation.ID, view.Now); other.ID != "" {
		return core.About{Conversation: other}
	}
	return f.named
}

// search returns the id of the pane's session, or "" if that is not sure. One that runs in the hub has the hub's pid,
// and is known by its folder and by its last prompt, which the title shows.
func (f *files) search(view core.View) string {
	shown, titled := strings.CutPrefix(view.Title, "> ")
	shown = words(strings.TrimRight(shown, ".…"))
	var fitting []string
	for _, id := range changedSince(f.folder, view.Began.Time().Add(-timing.SessionWritten)) {
		session := readSession(f.folder, id)
		switch {
		case !session.interactive, session.status == "completed": // /clear has just written the one that it ended
		case session.pid == f.pid:
			return id
		case id == view.Conversation.ID && session.status == "running": // a prompt is stored only with its first answer
			fitting = append(fitting, id)
		case titled && session.dir == view.Dir && strings.HasPrefix(words(cmp.Or(readTurn(f.folder, id).prompt, session.prompt)), shown):
			fitting = append(fitting, id)
		}
	}
	if slices.Contains(fitting, view.Conversation.ID) {
		return view.Conversation.ID
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	return ""
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }
