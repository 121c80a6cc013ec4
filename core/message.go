package core

// Who says what kind of words a Message holds.
type Who string

// The kinds of message.
const (
	WhoPrompt Who = "prompt" // the person's
	WhoAnswer Who = "answer" // the model's
	WhoError  Who = "error"  // a failed request's, from which the agent may yet recover
)

// Message is what one line of a transcript says.
type Message struct {
	Who Who
	// ID is the same in all the lines of one message. It is "" if the agent gives none.
	ID string
	// Text is whole, and not yet safe to show.
	Text string
	// At is zero if the line has no time.
	At UnixMicro
}
