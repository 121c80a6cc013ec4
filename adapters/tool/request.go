package tool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// maxEdited is the size of the largest file that is read to show an edit in its place.
const maxEdited = 8 << 20

// Request is core.Agent.Request for a payload with tool_name and tool_input. Every input is in it, also one that is not known.
func Request(payload string) string {
	call := gjson.GetMany(payload, "tool_name", "tool_input", "cwd")
	return Call(call[0].Str, call[1], call[2].Str)
}

// Call returns the request of a tool call that is made in a folder, or "" for a question.
func Call(name string, arguments gjson.Result, dir string) string {
	input := inputs{}
	var order []string
	arguments.ForEach(func(key, value gjson.Result) bool {
		input[key.Str], order = value, append(order, key.Str)
		return true
	})
	if name == "" || input.has("questions") {
		return ""
	}
	body := input.takeBody(name, dir)
	lines := []string{name}
	for _, key := range order {
		if value, left := input[key]; left {
			lines = append(lines, key+": "+strings.ReplaceAll(value.String(), "\n", "\n    "))
		}
	}
	return strings.TrimSuffix(strings.Join(append(lines, body), "\n"), "\n")
}

type inputs map[string]gjson.Result

func (in inputs) has(key string) bool { return in[key].Exists() }

func (in inputs) take(key string) string {
	defer delete(in, key)
	return in[key].String()
}

// takeBody returns the command, the diff or the plan, and removes the inputs that it shows.
func (in inputs) takeBody(name, dir string) string {
	path := in["file_path"].Str
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	switch {
	case name == "apply_patch" && in.has("command"):
		return "in " + dir + "\n" + in.take("command")
	case in.has("command"):
		return Command(in.take("command"))
	case in.has("plan"):
		return "\n" + in.take("plan")
	case in.has("file_path") && in.has("content"):
		delete(in, "file_path")
		return Write(path, in.take("content"))
	case in.has("file_path") && in.has("old_string") && in.has("new_string"):
		delete(in, "file_path")
		return Edit(path, in.take("old_string"), in.take("new_string"), in.take("replace_all") == "true")
	}
	return ""
}

// Command returns a shell command as a request shows it.
func Command(command string) string { return "$ " + command }

// Write returns the diff that giving a file this content makes.
func Write(path, content string) string {
	old, err := readEdited(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "--- /dev/null\n+++ " + path + "\n" + prefixed("+", content)
	case err != nil || old == content:
		return "It replaces all of the file.\n+++ " + path + "\n" + prefixed("+", content)
	}
	return udiff.Unified(path, path, old, content)
}

// Edit returns the diff that replacing a text in a file makes. If the file does not show where, it has just the two texts.
func Edit(path, from, to string, everywhere bool) string {
	old, _ := readEdited(path)
	if count := strings.Count(old, from); from != "" && from != to && (count == 1 || count > 1 && everywhere) {
		return udiff.Unified(path, path, old, strings.ReplaceAll(old, from, to))
	}
	diff := "--- " + path + "\n+++ " + path + "\n" + prefixed("-", from) + prefixed("+", to)
	if everywhere {
		return "It replaces every occurrence.\n" + diff
	}
	return diff
}

// diffIndex is a heading that repeats a file's name. A file's own lines cannot match, since each begins with a sign or a space.
var diffIndex = core.NewPattern(`(?m)^Index: .*\n=+\n`)

// Diff returns an agent's own unified diff as a request shows it.
func Diff(diff string) string {
	return strings.TrimSuffix(diffIndex().ReplaceAllString(diff, ""), "\n")
}

// Plan returns the text of a plan's file, or "" if that cannot be read.
func Plan(path string) string {
	text, err := readEdited(path)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(text)
}

func prefixed(sign, text string) string {
	if text == "" {
		return ""
	}
	return sign + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign) + "\n"
}

// readEdited returns a file's text with plain line ends, as the agents edit it.
func readEdited(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxEdited {
		return "", errors.New("it is no plain file, or too large")
	}
	text, err := os.ReadFile(path)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
