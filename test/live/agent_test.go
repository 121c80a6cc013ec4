//go:build live

package live

// agent is what the shared scenarios need to know about one agent.
type agent struct {
	name       string // also its program, and its --with- option
	npmPackage string
	version    string
	arguments  string
	needsHooks bool // it leaves no other evidence of its state
	relaunches bool // it runs as its own child, so a kill must take both

	// configure points it at the mock model and answers its first-run questions.
	configure func(s *scratch, modelURL string)
	// greet, if set, gets past what it shows before its prompt.
	greet func(p *pane)

	model  dialect
	tools  tools
	screen screen
	keys   keys

	questionMode    string // a command that must come before it can ask a question
	continuesDenied bool   // a denial does not end its turn

	recorder recorder
}

// screen holds regular expressions for what the agent draws.
type screen struct {
	ready      string
	busy       string
	permission string
	question   string
}

// keys holds tmux key names.
type keys struct {
	deny      []string
	interrupt []string
}

// tools holds the model's side of what the agent can do.
type tools struct {
	// run makes a call for which the agent asks permission.
	run func(command string) call
	// ask puts the question.
	ask call
	// delegate hands childPrompt to a subagent and waits for it.
	delegate []reply
	// report, if set, is how a subagent must end.
	report call
}
