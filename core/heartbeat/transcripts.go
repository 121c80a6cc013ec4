package heartbeat

import (
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/requests"
	"tmux-agent-state/core/keep/transcript"
)

// keepTranscripts hands the panes to the keeper, which exists only while the config asks for it.
func (s *realSystem) keepTranscripts(panes []core.Pane) {
	switch on := s.config.Config.Transcripts; {
	case on:
		if s.transcripts == nil {
			s.transcripts = transcript.Keep(s.server)
		}
		s.transcripts.Follow(s.registry, panes)
	case s.transcripts != nil:
		go s.transcripts.Close()
		s.transcripts = nil
	}
}

// Publish also tells the keeper, since a conversation may begin and end between two reads.
func (s *realSystem) Publish(change core.Change) {
	s.publish(change)
	requests.Forget(s.server, change, core.At(time.Now()))
	if change.Quit {
		s.keeper.Quit(change.Before.Owner)
	}
	if s.transcripts != nil {
		s.transcripts.See(change.Pane())
	}
}
