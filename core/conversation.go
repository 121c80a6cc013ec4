package core

import "cmp"

// NoConversation is the id in evidence which says that the agent has left its conversation, for a blank one or for one
// that cannot be told. An empty id says nothing.
const NoConversation = "none"

// Conversation is an agent's own session, and how the agent was started.
type Conversation struct {
	ID string `json:",omitzero"`
	// Left means that the agent has left the last conversation whose id was known.
	Left bool   `json:",omitzero"`
	Dir  string `json:",omitzero"`
	// Args is the command line, with a NUL between its words: a Record must be comparable.
	Args string `json:",omitzero"`
	// Title is the agent's own name for it, and Prompt the start of the first one.
	Title  string `json:",omitzero"`
	Prompt string `json:",omitzero"`
}

// With returns c with what newer knows. The first folder, arguments and prompt stay, but another id is another task.
func (c Conversation) With(newer Conversation) Conversation {
	switch {
	case newer.ID == NoConversation:
		c.ID, c.Left, c.Title, c.Prompt = "", true, "", ""
	case newer.ID != "" && newer.ID != c.ID:
		if c.ID != "" {
			c.Title, c.Prompt = "", ""
		}
		c.ID, c.Left = newer.ID, false
	}
	c.Dir, c.Args = cmp.Or(c.Dir, newer.Dir), cmp.Or(c.Args, newer.Args)
	c.Title, c.Prompt = cmp.Or(SanitizeLine(newer.Title), c.Title), cmp.Or(c.Prompt, SanitizeLine(newer.Prompt))
	return c
}

// Task says what the conversation is about.
func (c Conversation) Task() string { return cmp.Or(c.Title, c.Prompt) }
