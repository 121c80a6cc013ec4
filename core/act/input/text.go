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
	notPlain     = core.NewPattern(`[^0-9A-Za-z]+`)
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
func Prepare(agent core.Agent, text string) (string, error) {
	text, err := Clean(text)
	if err != nil {
		return "", err
	}
	shell := strings.HasPrefix(strings.TrimSpace(text), "!")
	switch {
	case agent.Typing.Box == nil:
		return "", fmt.Errorf("agent-state cannot read the input box of %q, so it does not type there", agent.Name)
	case shell && agent.Typing.Escape == "":
		return "", fmt.Errorf("%s would run a text that starts with ! as a shell command; put a word before it", agent.Name)
	case shell:
		text = agent.Typing.Escape + text
	case slashCommand.Match(text) && len(strings.Fields(text)) == 1: // with a space, some agents would send it to the model
		return text, nil
	}
	return text + " ", nil // else Enter would complete a last @word, or follow a backslash
}

// shows reports whether a box holds a pasted text, given in its plain form, and nothing else. The box may have wrapped, scrolled or folded it.
func shows(box, whole string, folded core.Pattern) bool {
	pieces := folded.Split(box)
	for _, piece := range pieces {
		if !strings.Contains(whole, plain(piece)) {
			return false
		}
	}
	return box != "" && strings.HasSuffix(whole, plain(pieces[len(pieces)-1]))
}

// plain keeps a text's ASCII letters and digits. Terminals and agents differ in how they draw all other characters.
func plain(text string) string { return notPlain().ReplaceAllString(text, "") }
