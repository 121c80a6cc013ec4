package opencode

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// planDone is the question with which the plan agent ends. Its group is the plan's file.
var planDone = core.NewPattern(`\APlan at (.+) is complete\. Would you like to switch`)

// payloads returns the requests that the screen may show, which are each session's oldest of either kind.
// If one of them is too large to be known, the screen could not be told from it, so none is given.
func payloads(open []request) string {
	var lines []string
	for i, asked := range open {
		before := func(other request) bool { return other.session == asked.session && other.kind == asked.kind }
		if slices.ContainsFunc(open[:i], before) {
			continue
		}
		if asked.payload == "" {
			return strconv.Quote(open[0].id) // it only makes the report differ from the last
		}
		lines = append(lines, asked.payload)
	}
	return strings.Join(lines, core.PayloadGap)
}

// requestOf is core.Agent.Request for the plugin's line about a permission or a question.
func requestOf(payload string) string {
	line := gjson.Parse(payload)
	asked, input := line.Get("event.properties"), line.Get("input")
	name, patterns := asked.Get("permission").Str, asked.Get("patterns")
	if !asked.Exists() { // opencode 2
		asked = line.Get("event.data")
		name, patterns = asked.Get("action").Str, asked.Get("resources")
	}
	about, shell := asked.Get("metadata"), name == "bash" || name == "shell"
	switch {
	case name == "":
		return plan(asked.Get("questions.0.question").Str, line.Get("worktree").Str)
	case about.Get("files.0.file").Exists():
		return patches(about.Get("files").Array())
	case about.Get("diff").Exists():
		return edit(about)
	case shell && input.Get("command").Exists():
		return tool.Call(name, input, "")
	case shell && about.Get("command").Exists():
		return tool.Call(name, about, "")
	case !input.IsObject():
		return ""
	}
	lines := []string{name}
	for _, pattern := range patterns.Array() {
		lines = append(lines, "- "+pattern.Str)
	}
	return strings.Join(append(lines, tool.Call("The call that needs it:", input, "")), "\n")
}

func edit(about gjson.Result) string {
	lines := []string{"Edit " + about.Get("filepath").Str}
	for _, file := range about.Get("files").Array() {
		switch path := file.Get("filePath").Str; {
		case file.Get("movePath").Str != "":
			lines = append(lines, "It moves "+path+" to "+file.Get("movePath").Str)
		case file.Get("type").Str == "delete":
			lines = append(lines, "It deletes "+path)
		}
	}
	return strings.Join(append(lines, tool.Diff(about.Get("diff").Str)), "\n")
}

// patches is edit for opencode 2, which has a diff for each file. That of a file which moves has only its old name.
func patches(files []gjson.Result) string {
	var lines []string
	for _, file := range files {
		lines = append(lines, "Edit "+file.Get("file").Str)
		if file.Get("status").Str == "deleted" {
			lines = append(lines, "It deletes "+file.Get("file").Str)
		}
		lines = append(lines, tool.Diff(file.Get("patch").Str))
	}
	return strings.Join(lines, "\n")
}

func plan(question, worktree string) string {
	file := planDone().FindStringSubmatch(question)
	if file == nil || worktree == "" {
		return ""
	}
	text := tool.Plan(filepath.Join(worktree, file[1]))
	if text == "" {
		return ""
	}
	return text + "\n\n" + question
}
