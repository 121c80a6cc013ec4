package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const maxSize = 1 << 20

// Problem is something wrong in a config file. Line is 0 if it has none.
type Problem struct {
	Line int
	Text string
}

// fault is a Problem whose line is still to be found from its key, such as "sound.volume" or "agent.0.name".
type fault struct{ key, text string }

// Load reads a config file. What it returns is always usable: a file that
// cannot be parsed gives the defaults, and a single bad value its own default.
func Load(path string) (Config, []Problem) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Default(), nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize):
		return Default(), []Problem{{Text: "it must be a plain file of at most 1 MiB"}}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Default(), []Problem{{Text: err.Error()}}
	}
	return Parse(text)
}

// Parse is Load for a file's text.
func Parse(text []byte) (Config, []Problem) {
	if bytes.IndexByte(text, 0) >= 0 {
		return Default(), []Problem{{Line: 1, Text: "it is saved as UTF-16 or is not text; save it as UTF-8"}}
	}
	text = bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))
	config := Default()
	var problems []Problem
	var unknown *toml.StrictMissingError
	var broken *toml.DecodeError
	switch err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&config); {
	case errors.As(err, &unknown):
		for _, key := range unknown.Errors {
			line, _ := key.Position()
			problems = append(problems, Problem{line, fmt.Sprintf("unknown key %q", strings.Join(key.Key(), "."))})
		}
	case errors.As(err, &broken):
		line, _ := broken.Position()
		return Default(), []Problem{{line, strings.TrimPrefix(broken.Error(), "toml: ")}}
	case err != nil:
		return Default(), []Problem{{Text: strings.TrimPrefix(err.Error(), "toml: ")}}
	}
	for _, fault := range append(config.checkAlerts(), config.checkRules()...) {
		problems = append(problems, Problem{lineOf(text, fault.key), fault.text})
	}
	return config, problems
}
