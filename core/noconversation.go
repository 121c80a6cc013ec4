package core

// NoConversation is the id in evidence which says that the agent has left its conversation, for a blank one or for one
// that cannot be told. An empty id says nothing.
const NoConversation = "none"
