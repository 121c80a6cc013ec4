package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"tmux-agent-state/core"
)

// asLead corrects a session file that says busy, as it does for as long as any teammate has a pane.
func (s *status) asLead(own session, view core.View) session {
	if own.status != "busy" {
		return own
	}
	s.team.find(own, view.Now)
	members := s.team.inPanes()
	if len(members) == 0 {
		return own
	}
	rested := s.byTranscript(own, view)
	if rested.status == "busy" {
		return own
	}
	for _, m := range members {
		if s.team.works(m, view.Now) {
			return own
		}
	}
	subagents := filepath.Join(strings.TrimSuffix(s.notices.path, ".jsonl"), "subagents")
	for _, path := range writtenSince(subagents, own.started) {
		if s.team.transcripts.read(path).inTurn {
			return own
		}
	}
	return rested
}

// asTeammate gives the session of a teammate, which has no file that tells its state.
func (s *status) asTeammate(own session, view core.View) session {
	own.id, own.pid = cmp.Or(own.id, view.Conversation.ID), s.file.process.PID
	if own.id == "" {
		if m := s.team.inPanes()[s.teammate]; m != nil && s.team.transcriptOf(m) != "" {
			own.id = strings.TrimSuffix(filepath.Base(m.transcript), ".jsonl")
		}
	}
	if own.id == "" || own.state() == core.Blocked || s.notices.find(own, s.folder) == "" {
		return own
	}
	return s.byTranscript(own, view)
}

// byTranscript returns a session with the status of its own turn. The screen adds what leaves no line in the transcript:
// work such as a compaction, and an interrupt before the first word, which puts the prompt back in the input box.
func (s *status) byTranscript(own session, view core.View) session {
	last := s.team.transcripts.read(s.notices.find(own, s.folder))
	spins := s.screen.State(view).State == core.Working
	switch {
	case spins:
		s.takenBack = 0
	case last.inTurn && s.takenBack < last.at && holdsPrompt(view.Screen().Text, last.prompt):
		s.takenBack = view.Now
	}
	own.status, own.changed = "idle", max(last.at, s.takenBack)
	if spins || last.inTurn && s.takenBack < last.at {
		own.status = "busy"
	}
	return own
}

// holdsPrompt reports whether the first line of the input box is the start of a prompt.
func holdsPrompt(screen, prompt string) bool {
	_, box, _ := strings.Cut(screen, "\n"+inputMark)
	draft, _, _ := strings.Cut(box, "\n")
	draft = strings.TrimSpace(draft)
	return draft != "" && strings.HasPrefix(prompt, draft)
}
