// Package tool words a tool call for a person, from the payload shape that most agents' hooks share.
package tool

import (
	"strings"

	"github.com/tidwall/gjson"
)

// subjects are the inputs that say what a call is about, the most telling first.
var subjects = []string{"command", "cmd", "file_path", "notebook_path", "path", "url", "query", "pattern", "description"}

// Describe returns what a payload's tool call asks for, such as "Bash: make test", or the question that it puts.
func Describe(payload gjson.Result) string {
	return Summary(payload.Get("tool_name").String(), payload.Get("tool_input"))
}

// Summary is Describe for a tool's name and its input.
func Summary(name string, input gjson.Result) string {
	if name == "ExitPlanMode" || name == "exit_plan_mode" {
		return "Approve the plan?"
	}
	if _, rest, found := strings.Cut(input.Get("command").Str, " File: "); found && name == "apply_patch" { // its command is the whole patch
		file, _, _ := strings.Cut(rest, "\n")
		return Label("Edit", file)
	}
	for _, path := range []string{"questions.0.question", "questions.0.title"} {
		if question := input.Get(path); question.Str != "" {
			return question.Str
		}
	}
	for _, key := range subjects {
		if subject := input.Get(key); subject.Str != "" {
			return Label(name, subject.Str)
		}
	}
	return name
}

// Label joins a tool's name and its subject, either of which may be empty. A sign keeps the subject's lines apart.
func Label(name, subject string) string {
	if name != "" {
		subject = strings.ReplaceAll(strings.TrimSpace(subject), "\n", " ↵ ")
	}
	if name == "" || strings.TrimSpace(subject) == "" {
		return name + subject
	}
	return name + ": " + subject
}
