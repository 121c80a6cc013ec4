package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const maxSize = 1 << 20

// Problem is something wrong in a config file. Line is 0 if it has none.
type Problem struct {
	Line int
	Text string
	// File is set if that is not config.toml.
	File string
}

// fieldError is a Problem whose line is still to be found from its key, such as "sound.volume" or "agent.0.name".
type fieldError struct{ key, text string }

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
	return parse(text, lastGood)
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

// HookedAgent returns the description of an agent's hooks, or the zero one. It is for a hook, so it checks no pattern of config.toml.
func HookedAgent(path, name string) Agent {
	var config Config
	if text, err := readFile(path); err != nil || toml.Unmarshal(text, &config) != nil {
		config, _ = Read(path)
	}
	hooked := func(agent Agent) bool { return agent.Name == name && agent.Hooks.File+agent.Like != "" }
	agents := config.Agents
	if config.agentsFolder = agentsFolder(path); !slices.ContainsFunc(agents, hooked) {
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
	config, problems := decode(text, fallback)
	for _, fault := range config.checkAlerts() {
		config.restore(fault.key, fallback())
		problems = append(problems, Problem{Line: lineOf(text, fault.key), Text: fault.text})
	}
	problems = append(problems, config.checkAgents(text)...)
	if len(problems) > 0 {
		config.takeSafeSide(text)
	}
	return config, problems
}

func decode(text []byte, fallback func() Config) (Config, []Problem) {
	const maxMistyped = 20
	var problems []Problem
	for base := Default(); ; {
		config := base
		var unknown *toml.StrictMissingError
		var broken *toml.DecodeError
		switch err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config); {
		case err == nil:
			return config, problems
		case errors.As(err, &unknown):
			for _, key := range unknown.Errors {
				line, _ := key.Position()
				problems = append(problems, Problem{Line: line, Text: unknownKey(key.Key())})
			}
			return config, problems
		case !errors.As(err, &broken):
			return fallback(), append(problems, ignored(0, err))
		}
		line, _ := broken.Position()
		rest, table, key := withoutAssignment(text, line)
		kind := wantedKind(broken)
		if kind == "" || key == "" || len(problems) == maxMistyped {
			return fallback(), append(problems, ignored(line, broken))
		}
		base.restore(table+key, fallback())
		text, problems = rest, append(problems, Problem{Line: line, Text: fmt.Sprintf("%s must be %s", key, kind)})
	}
}

// unknownKey names a key, and where it belongs if it is one of ours below the wrong table.
func unknownKey(key []string) string {
	text := fmt.Sprintf("unknown key %q", strings.Join(key, "."))
	name := key[len(key)-1]
	for _, known := range Keys() {
		table, inTable := strings.CutSuffix(known, "."+name)
		switch {
		case known == name:
			return fmt.Sprintf("%s; move %s above the first table", text, name)
		case inTable:
			return fmt.Sprintf("%s; put %s below [%s]", text, name, table)
		}
	}
	return text
}

func ignored(line int, err error) Problem {
	text := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(text, "table ") && strings.HasSuffix(text, " already exists") {
		text += ", so join the two"
	}
	return Problem{Line: line, Text: text + "; until that is mended the last good settings hold"}
}

// wantedKind says in a person's words what an error about a value's type asks for. For any other error it is "".
func wantedKind(err error) string {
	text := err.Error()
	if !strings.Contains(text, "cannot decode") && !strings.Contains(text, "cannot store") {
		return ""
	}
	goType := text[strings.LastIndexByte(text, ' ')+1:]
	if strings.Contains(text, "TOML string") && slices.Contains([]string{"bool", "*bool", "int", "float64"}, goType) {
		return kindInWords(goType) + ", with no quotes"
	}
	return kindInWords(goType)
}

// In returns the problem as a line about its file, which is the one at a path unless it has its own.
func (p Problem) In(path string) string {
	path = cmp.Or(p.File, path)
	if p.Line == 0 {
		return fmt.Sprintf("%s: %s", path, p.Text)
	}
	return fmt.Sprintf("%s:%d: %s", path, p.Line, p.Text)
}
