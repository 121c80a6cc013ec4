// Package timing holds every length of time that decides what a dot shows, and when.
// Its test adds up the worst cases, and holds them to the promise that the dot is true within a second.
package timing

import "time"

// How long it takes to notice a change. An exit, a changed file and a changed title are announced at once.
const (
	// FileSettles lets a rewrite in place end, which is a truncation and then a write.
	FileSettles = 10 * time.Millisecond
	// Poll is the time between two looks at a screen.
	Poll = 250 * time.Millisecond
	// MenuPoll is Poll for a menu that may cover a spinner, since a spinner changes the screen all the time.
	MenuPoll = 450 * time.Millisecond
	// SuspendPoll is the time between two checks of whether a busy agent is suspended, and IdlePoll for any other.
	SuspendPoll = 750 * time.Millisecond
	IdlePoll    = 6 * time.Second
	// Recheck is the time between two looks while a signal is being held.
	Recheck = 50 * time.Millisecond
	// ReadGap is the least time between two writes to tmux, so that a storm of changes cannot keep it busy.
	ReadGap = 40 * time.Millisecond
)

// How long a signal must last before it is believed. They run side by side, so the longest that applies counts.
const (
	// Blink outlasts what an agent shows in passing: a blank screen as it redraws, or "busy" as it clears a conversation.
	Blink = 150 * time.Millisecond
	// TurnEnd is for the end of a turn. An agent that goes straight on, as with a queued prompt, looks idle for about half as long.
	TurnEnd = 450 * time.Millisecond
	// Doubt is for a sight that the next moment may explain: a prompt that could be a line of a streaming answer,
	// a spinner that could be the start of a session, or a turn whose end the transcript does not have yet.
	Doubt = 500 * time.Millisecond
)

// How long a hook's report stands against a source. They too run beside the holds above.
const (
	// ReportStands is needed because a session file changes only after the hook returns.
	ReportStands = 500 * time.Millisecond
	// StartStands is for a turn's start against a source that is known to be older. Other hooks and a busy machine
	// delay a file. It makes the dot wrong only if that turn never starts, as when another hook refuses the prompt.
	StartStands = 3 * time.Second
)

// How long a remote agent's end can go unnoticed. No process tells of it, so these lie outside the promise.
const (
	// RemoteStill is longer than any working agent leaves both its title and its screen as they are.
	RemoteStill = 2500 * time.Millisecond
	// RelayLapse is how long the word of an inner tmux holds. It is sent several times in that span.
	RelayLapse = 3 * time.Second
)

// How long something is remembered or looked for. None of these delays a change.
const (
	// ReasonLasts is how long a report's reason waits for a source to show the same state.
	ReasonLasts = 5 * time.Second
	// ScreenLags is how long a screen may go on showing a turn whose end has been reported.
	ScreenLags = 3 * time.Second
	// InterruptLasts is how long after our interrupt the end of a turn is put down to it.
	InterruptLasts = 15 * time.Second
	// StartLasts is how long after an agent is found it may still put its first question, or make its log.
	StartLasts = time.Minute
	// QuestionFollows is how long an agent may show its input box before a question at the start takes its place.
	QuestionFollows = 2 * time.Second
	// ResultFollows is how long after work in the background has ended its result may take to begin a turn.
	ResultFollows = 3 * time.Second
	// LeaveLasts is how long an agent's start screen may stay after a hook has named the conversation that replaces it.
	LeaveLasts = 2 * time.Second
	// MenuFollows is how long after a turn a menu about that turn may still appear.
	MenuFollows = 2 * time.Second
	// LogFresh is how close in time a log's last line must be, to be about the end that is being judged.
	LogFresh = 3 * time.Second
	// NoticedWithin is how long after its true start a turn may have been noticed.
	NoticedWithin = time.Second
	// SessionWritten is how long before a turn was noticed its session's file may have been written.
	SessionWritten = 5 * time.Second
	// SearchEvery spaces the searches that look into the folder of every session there has been.
	SearchEvery = 2 * time.Second
	// FileTimeGrain is how far apart two writes may be and yet give a file the same time.
	FileTimeGrain = 2 * time.Second
	// Handover outlasts the start of a process that takes a session over, and HandoverIdle the moment for which
	// that process is idle before it goes on with the turn.
	Handover     = 10 * time.Second
	HandoverIdle = 3 * time.Second
	// RemoteStalled is how long a link that has gone silent in mid-turn is waited for.
	RemoteStalled = time.Minute
	// RemoteSpinner is how long a title that says working is followed, while no agent shows on the screen.
	// RemoteTitle is the same for any other title: a menu may cover the agent, or the title may have outlived it.
	RemoteSpinner = 3 * time.Second
	RemoteTitle   = time.Minute
)
