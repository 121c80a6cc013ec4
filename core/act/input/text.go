package input

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"tmux-agent-state/core"
)

// MaxText is the size of the longest prompt.
const MaxText = 1 << 20

// ErrEmpty means that a text has nothing to type.
var ErrEmpty = errors.New("the text is empty")

var (
	slashCommand = core.NewPattern(`\A\s*/[\w:.-]+(\s|\z)`)
	// commandWord is a first word that an agent may take for a command. A path with a second slash is none.
	commandWord = core.NewPattern(`\A/[^/]*\z`)
)

// Clean returns a text with plain line breaks and nothing that a terminal would obey, or says why it is unfit to type.
func Clean(text string) (string, error) {
	if len(text) > MaxText {
		return "", errors.New("the text is over 1 MiB; put it in a file, and name that in the prompt")
	}
	err := CheckEncoding(text)
	if err != nil {
		return "", err
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufeff' { // an escape could end the paste
			return -1
		}
		return r
	}, text)
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	if text == "" {
		return "", ErrEmpty
	}
	return text, nil
}

// Prepare returns a prompt as it must be pasted to stay text, or says why it cannot be sent.
// Only a slash and one word, with nothing after it, is left to be a command.
func Prepare(agent core.Agent, text string) (string, error) { return prepare(agent, text, false) }

// prepare is Prepare, but withArguments lets a command have more words.
func prepare(agent core.Agent, text string, withArguments bool) (string, error) {
	text, err := Clean(text)
	if err != nil {
		return "", err
	}
	words := strings.Fields(text)
	shell := strings.HasPrefix(words[0], "!")
	switch {
	case agent.Typing.Box == nil:
		return "", fmt.Errorf("agent-state cannot read the input box of %q, so it does not type there", agent.Name)
	case shell && agent.Typing.Escape == "":
		return "", fmt.Errorf("%s would run a text that starts with ! as a shell command; put a word before it", agent.Name)
	case shell:
		text = agent.Typing.Escape + text
	case commandWord.Match(words[0]) && len(words) > 1 && !withArguments:
		return "", fmt.Errorf("%s would take %.40q for a command; put a word before it, "+
			"or run the command with: agent-state send --command", agent.Name, words[0])
	case slashCommand.Match(text) && len(words) == 1: // with a space, some agents would send it to the model
		return text, nil
	}
	return text + " ", nil // else Enter would complete a last @word, or follow a backslash
}
