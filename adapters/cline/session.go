package cline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// maxFile is the size above which a file is not read.
const maxFile = 32 << 20

// session is what <id>/<id>.json says.
type session struct {
	pid                               int
	interactive                       bool
	status, dir, model, title, prompt string
}

func readSession(folder, id string) session {
	file := readJSON(filepath.Join(folder, id, id+".json"))
	return session{
		pid: int(file.Get("pid").Int()), interactive: file.Get("interactive").Bool(), status: file.Get("status").Str,
		dir: file.Get("cwd").Str, model: file.Get("model").Str, title: file.Get("metadata.title").Str, prompt: typed(file.Get("prompt").Str),
	}
}

// turn is the last prompt, and the answer if the conversation ends in one.
type turn struct {
	prompt, answer string
	answered       bool
}

func readTurn(folder, id string) (last turn) {
	messages := readJSON(filepath.Join(folder, id, id+".messages.json")).Get("messages").Array()
	for i, message := range slices.Backward(messages) {
		var texts []string
		for _, text := range message.Get(`content.#(type=="text")#.text`).Array() {
			texts = append(texts, text.Str)
		}
		text := strings.Join(texts, "\n\n")
		if message.Get("role").Str == "user" {
			if last.prompt = typed(text); last.prompt != "" {
				break
			}
		} else if i == len(messages)-1 && !message.Get(`content.#(type=="tool_use")`).Exists() {
			last.answer, last.answered = text, true
		}
	}
	return last
}

var userInput = core.NewPattern(`(?s)<user_input[^>]*>(.*)</user_input>`)

// typed returns the person's words in a message. It is "" for one that Cline wrote.
func typed(text string) string {
	_, prompt := userInput.Last(text)
	return prompt
}

// changedSince returns the ids of the sessions that were written after a time, the last to have begun first.
func changedSince(folder string, since time.Time) (ids []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range slices.Backward(entries) {
		if info, err := os.Stat(filepath.Join(folder, entry.Name(), entry.Name()+".json")); err == nil && info.ModTime().After(since) {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// readJSON returns nothing for a file that is half written.
func readJSON(path string) gjson.Result {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return gjson.Result{}
	}
	if text, _ := os.ReadFile(path); gjson.ValidBytes(text) {
		return gjson.ParseBytes(text)
	}
	return gjson.Result{}
}
