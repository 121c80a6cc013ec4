package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// agentsFolder returns the folder of descriptions beside the config file at a path.
func agentsFolder(path string) string { return filepath.Join(filepath.Dir(path), "agents") }

func agentFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".toml") && name[0] != '.' { // an editor's lock may end so too
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// OwnAgents returns the user's descriptions: the tables, and then the files of the agents folder. A file with a fault is left out.
func (c Config) OwnAgents() (agents []Agent, problems []Problem) {
	agents = append(agents, c.Agents...)
	for _, path := range agentFiles(c.agentsFolder) {
		agent, found := ReadAgent(path)
		if problems = append(problems, found...); len(found) == 0 {
			agents = append(agents, agent)
		}
	}
	return agents, problems
}

// ReadAgent reads a file that holds one description. Its name is the file's, unless it gives another.
func ReadAgent(path string) (Agent, []Problem) {
	agent := Agent{Name: strings.TrimSuffix(filepath.Base(path), ".toml"), File: path}
	text, err := readFile(path)
	if err == nil {
		text, err = asUTF8(text)
	}
	if err == nil {
		err = toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(&agent)
	}
	var problems []Problem
	note := func(line int, text string) {
		problems = append(problems, Problem{Line: line, Text: "the file is ignored: " + text, File: path})
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		note(line, fmt.Sprintf("unknown key %q", key)+map[string]string{"agent": "; a file has the keys of one agent, with no [[agent]] above them"}[key])
	} else if broken, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := broken.Position()
		note(line, strings.TrimPrefix(err.Error(), "toml: "))
	} else if err != nil {
		note(0, err.Error())
	} else {
		for _, fault := range agent.check() {
			note(lineOf(text, fault.key), fault.text)
		}
	}
	return agent, problems
}
