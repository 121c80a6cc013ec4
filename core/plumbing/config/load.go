package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// The limits, which the manual states.
const (
	maxSize     = 1 << 20
	maxKeys     = 5000
	maxAgents   = 100
	maxProblems = 100
	// maxPatterns is for all the patterns of one description. See patternSize.
	maxPatterns = 10_000
)

// Problem is something wrong in a config file. Line is 0 if it has none.
type Problem struct {
	Line int
	Text string
	// File is set if that is not config.toml.
	File string
}

// fieldError is a Problem whose line is still to be found from its key, such as "sound.volume" or "agent.0.name".
type fieldError struct {
	key, text string
	unknown   bool
}

// Read reads a config file, and changes nothing. What it returns is always usable: the last
// good settings stand in for a file that cannot be parsed, and for each single value that is bad.
func Read(path string) (config Config, _ []Problem) {
	defer func() { config.agentsFolder = agentsFolder(path) }()
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	text, err := readFile(path)
	if err != nil {
		config = lastGood()
		config.takeSafeSide(nil)
		return config, []Problem{{Text: err.Error()}}
	}
	return parse(text, sync.OnceValue(lastGood))
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return nil, errors.New("it must be a plain file of at most 1 MiB")
	}
	return os.ReadFile(path)
}

func asUTF8(text []byte) ([]byte, error) {
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is saved as UTF-16 or is not text; save it as UTF-8")
	}
	return bytes.TrimPrefix(text, []byte("\xef\xbb\xbf")), nil
}

// HookedAgent returns the description of an agent's hooks, or the zero one.
func HookedAgent(path, name string) Agent {
	config, _ := Read(path)
	hooked := func(agent Agent) bool { return agent.Name == name && agent.Hooks.File+agent.Like != "" }
	agents := config.Agents
	if !slices.ContainsFunc(agents, hooked) {
		agents, _ = config.OwnAgents()
	}
	if at := slices.IndexFunc(agents, hooked); at >= 0 {
		return agents[at]
	}
	return Agent{}
}

// Parse is Read for a text, with the defaults in place of what is bad.
func Parse(text []byte) (Config, []Problem) { return parse(text, Default) }

func parse(raw []byte, fallback func() Config) (Config, []Problem) {
	text, err := asUTF8(raw)
	if err != nil {
		config := fallback()
		config.takeSafeSide(bytes.ReplaceAll(raw, []byte{0}, nil)) // what is left of UTF-16 is ASCII
		return config, []Problem{{Line: 1, Text: err.Error()}}
	}
	config := Default()
	found, err := decode(text, &config)
	if err != nil {
		config = fallback()
		config.takeSafeSide(text)
		problem := syntaxProblem(text, err)
		problem.Text += "; until that is mended the last good settings hold"
		return config, []Problem{problem}
	}
	found = append(found, config.checkAlerts()...)
	for _, fault := range found {
		if !fault.unknown {
			config.restore(fault.key, fallback())
		}
	}
	if len(found) == 0 && len(config.Agents) == 0 {
		return config, nil
	}
	lines := indexLines(text)
	found = append(found, config.checkAgents(lines)...)
	if len(found) > 0 {
		config.takeSafeSide(text)
	}
	return config, lines.problems(found)
}

// In returns the problem as a line about its file, which is the one at a path unless it has its own.
func (p Problem) In(path string) string {
	path = cmp.Or(p.File, path)
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", path, p.Text)
	}
	return fmt.Sprintf("%s:%d: %s", path, p.Line, p.Text)
}
