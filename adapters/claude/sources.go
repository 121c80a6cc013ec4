package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
)

// sources are the session file and the transcript. Only in a sandbox may the file be missing, or another agent's:
// two sandboxes often give their agents the same pid, and then both write to one file.
func (a adapter) sources(described *source.Described, process core.Process, getenv core.Getenv) []core.Source {
	folder := a.Folder(getenv)
	own := &status{
		folder: folder, file: fileOf(process.ProcessID, folder),
		team: newTeam(process.ProcessID, folder), teammate: teammateID(process.Args), screen: described.Screen(),
	}
	sharesFolder := func(other core.Process) bool { return a.sharesFolder(other, own.file.path) }
	switch {
	case own.teammate != "":
		_, own.team.name, _ = strings.Cut(own.teammate, "@")
		return []core.Source{described.Dialogs(), own, described.Start(), own.screen, described.Transcript(process, getenv)}
	case proc.InnerPID(process.PID) == process.PID:
		return []core.Source{own, described.Start(), described.Transcript(process, getenv)}
	case slices.ContainsFunc(proc.Namesakes(process.PID), sharesFolder):
		return described.All(process, getenv)
	}
	return append([]core.Source{own}, described.All(process, getenv)...)
}

// sharesFolder reports whether a process is a Claude Code that keeps its session file in the same folder as this file.
func (a adapter) sharesFolder(process core.Process, file string) bool {
	theirs, _ := os.Stat(filepath.Dir(fileOf(process.ProcessID, a.Folder(proc.EnvOr(process.PID, os.Getenv))).path))
	ours, _ := os.Stat(filepath.Dir(file))
	// A process that has ended meanwhile seems to have our environment and mounts. It has lost its arguments too.
	return a.Runs(process) && os.SameFile(ours, theirs) && len(proc.Args(process.PID)) > 0
}

// status reads one running Claude Code by its session file, and a turn's end by its transcript.
type status struct {
	folder string
	file   sessionFile
	// session is as State last read it. rested means that it was idle before it became busy.
	session session
	rested  bool
	notices notices
	titles  titles

	// teammate is its id in the team, unless it is a lead or alone.
	team     *team
	teammate string
	screen   core.Source
	// takenBack is when an interrupt was seen that the transcript does not have.
	takenBack core.UnixMicro
}

func (s *status) State(view core.View) core.Signal {
	if own := s.file.read(view.Now); s.teammate != "" {
		s.session = s.asTeammate(own, view)
	} else {
		s.session = s.asLead(own, view)
	}
	if subject, open := s.startQuestion(view); open {
		return source.StartQuestion(subject)
	}
	state := s.session.state()
	signal := core.Signal{Claim: core.Claim{State: state, At: s.session.changed}, Cause: core.ByFile, Tracks: state != core.None}
	switch state {
	case core.Blocked:
		s.rested, signal.Message = false, s.session.waitingFor
	case core.Working:
		if s.rested { // /clear makes the file say busy for a moment
			signal.Hold = timing.Blink
		}
	case core.Idle:
		s.rested = true
		if notice := s.notices.last(s.session, s.folder); notice.At > signal.At {
			signal.Claim = notice
		}
	}
	return signal
}

func (s *status) Ending(view core.View) core.Signal {
	if s.session.state() != core.Idle {
		return core.Signal{}
	}
	path := s.notices.find(s.session, s.folder)
	if s.teammate == "" && s.team.name != "" && s.team.mailIsDue(s.team.transcripts.read(path).at, view.Now) {
		return core.Signal{Claim: core.Claim{State: core.Working}, Cause: core.ByFile}
	}
	outcome, claim := turnEnd(path, s.session.changed)
	signal := core.Signal{Claim: claim, Cause: core.ByFile}
	signal.State, signal.Quiet = core.Idle, outcome != finished
	switch {
	case outcome == unknown:
		return core.Signal{}
	case outcome == unfinished && s.session.menuOpen(): // a menu opened in mid-turn hides the status
		signal.State = core.Working
	case outcome == unfinished: // the transcript may be behind the file
		signal.Hold = timing.Doubt
	case claim.Outcome == core.Limited:
		signal.Resumes = s.notices.last(s.session, s.folder).Resumes
	case outcome == finished && s.session.status == "idle":
		signal.Final = nothingFollows(path)
	}
	return signal
}

func (s *status) About(view core.View) core.About {
	conversation := core.Conversation{ID: s.session.id, Title: s.titles.own(s.session, view.Began)}
	return core.About{Conversation: conversation, Headless: s.session.headless, File: s.session.file}
}
