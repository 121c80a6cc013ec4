package restore

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core/saved"
)

// Command returns the line that starts an agent in its folder, or why it cannot come back.
func Command(agent saved.Agent) (string, error) {
	resume := adapters.Current().Find(agent.Agent).Restore.Resume
	if info, err := os.Stat(agent.Dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("its folder %s is gone", format.Path(agent.Dir))
	}
	switch {
	case resume == "":
		return "", errors.New("its description has no [restore] table")
	case agent.Prompted && (agent.SessionID == "" || agent.SessionID[0] == '-'):
		return "", errors.New("it never gave its session's id")
	}
	line, words := "cd "+quote(agent.Dir)+" &&", slices.Clone(agent.Variables)
	if agent.NodeDir != "" { // a new shell may find another version of Node, or none
		line += " env " + quote("PATH="+agent.NodeDir+":") + `"$PATH"`
	} else if len(words) > 0 {
		line += " env"
	}
	program := agent.Program
	if _, err := exec.LookPath(program); err != nil { // the pane's shell may have another PATH than ours
		program = agent.Agent
	}
	if words = append(append(words, program), agent.Flags...); agent.Prompted {
		words = append(words, resume, agent.SessionID)
	}
	for _, word := range words {
		line += " " + quote(word)
	}
	if strings.ContainsFunc(line, unicode.IsControl) { // a shell's editor would take it for a key
		return "", errors.New("its command holds a control character")
	}
	return line, nil
}

// quote returns a word that sh, bash, zsh and fish all read alike. Only fish gives a backslash a meaning in single quotes.
func quote(word string) string {
	if regexp.MustCompile(`^[\w/.-][\w/.=:,+-]*$`).MatchString(word) {
		return word
	}
	return "'" + strings.NewReplacer(`'`, `'"'"'`, `\`, `'"\\"'`).Replace(word) + "'"
}
