package config

import (
	"os"
	"path/filepath"
	"strings"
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
	var problems []Problem
	if err == nil {
		problems = agent.read(text)
	} else {
		problems = []Problem{{Text: err.Error()}}
	}
	for i, problem := range problems {
		problems[i] = Problem{Line: problem.Line, Text: "the file is ignored: " + problem.Text, File: path}
	}
	return agent, problems
}

func (a *Agent) read(text []byte) []Problem {
	found, err := decode(text, a)
	if err != nil {
		return []Problem{syntaxProblem(text, err)}
	}
	for i := range found {
		if found[i].key == "agent" {
			found[i].text += "; a file has the keys of one agent, with no [[agent]] above them"
		}
	}
	if len(found) == 0 {
		found = a.check()
	}
	if len(found) == 0 {
		return nil
	}
	return indexLines(text).problems(found)
}
