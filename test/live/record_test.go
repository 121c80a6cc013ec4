//go:build live

package live

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// longestLine keeps an agent's own prompts out of a recording.
const longestLine = 4000

// recorder says what to keep of an agent under -record. Globs are relative to HOME.
type recorder struct {
	install func(s *scratch)  // makes the agent leave each hook event as a file in the folder "hooks"
	files   map[string]string // the label of each glob whose files are rewritten
	logs    map[string]string // the label of each glob whose files grow
	omit    string            // a pattern for log lines that say nothing about state
	empty   string            // the path of an array in payloads that says nothing about state
}

// recordingHooks returns the "hooks" setting that Claude Code, Codex and Gemini CLI have in common.
func recordingHooks(s *scratch, events string) object {
	s.copy("record-hook.sh", "../record-hook")
	hooks := object{}
	for name := range strings.FieldsSeq(events) {
		hooks[name] = []object{{"hooks": []object{{"type": "command", "command": s.root + "/record-hook"}}}}
	}
	return hooks
}

func (st *stage) collectHooks() {
	for _, path := range glob(st.root + "/hooks/*") {
		text, err := os.ReadFile(path)
		must(st.t, err)
		e := event{Type: "hook"}
		if json.Unmarshal(text, &e) != nil {
			continue // the hook is still running
		}
		if bulk := st.agent.recorder.empty; bulk != "" && gjson.GetBytes(e.Payload, bulk).Exists() {
			e.Payload, err = sjson.SetRawBytes(e.Payload, bulk, []byte("[]"))
			must(st.t, err)
		}
		st.journal.addAt(st.modified(path), e)
	}
}

func (st *stage) watchFiles() {
	for pattern, label := range st.agent.recorder.files {
		st.watchRewrites(filepath.Join(st.home, pattern), label)
	}
	for pattern, label := range st.agent.recorder.logs {
		st.watchAppends(filepath.Join(st.home, pattern), label)
	}
}

func (st *stage) watchRewrites(pattern, label string) {
	var before map[string]string
	st.watch(func() {
		now := readAll(pattern)
		for path, text := range now {
			if text != before[path] {
				st.journal.add(event{Type: "file", Label: label, Path: path, Text: &text})
			}
		}
		for path := range before {
			if _, ok := now[path]; !ok {
				st.journal.add(event{Type: "file", Label: label, Path: path})
			}
		}
		before = now
	})
}

func (st *stage) watchAppends(pattern, label string) {
	omit := regexp.MustCompile(st.agent.recorder.omit)
	offsets := map[string]int{}
	st.watch(func() {
		for path, text := range readAll(pattern) {
			for line := range strings.Lines(text[min(offsets[path], len(text)):]) {
				line, complete := strings.CutSuffix(line, "\n")
				if !complete {
					break
				}
				offsets[path] += len(line) + 1
				if len(line) < longestLine && !omit.MatchString(line) {
					st.journal.add(event{Type: "append", Label: label, Path: path, Line: line})
				}
			}
		}
	})
}

func readAll(pattern string) map[string]string {
	texts := map[string]string{}
	for _, path := range glob(pattern) {
		if text, err := os.ReadFile(path); err == nil {
			texts[path] = string(text)
		}
	}
	return texts
}

func glob(pattern string) []string {
	paths, _ := filepath.Glob(pattern) // fails only on a malformed pattern
	return paths
}

var (
	machineID       = regexp.MustCompile(`linux:[0-9a-f]{32}`) // in Claude Code's session file
	notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// neutralise replaces what names this machine.
func (st *stage) neutralise(events trace) (trace, error) {
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer(
		st.home, "/home/user",
		st.home[1:], "home/user", // opencode also gives it relative to the root
		notAlphanumeric.ReplaceAllString(st.home, "-"), "-home-user",
		st.root, "/home/user/.tmp",
		st.agentDir, "/opt/agents/"+st.agent.name,
		filepath.Base(st.root), "tmp", // in a path that the screen wrapped or shortened
		`"value":"`+host+`"`, `"value":"host"`, // a pane's first title
	).Replace(events.String())
	return parseTrace(machineID.ReplaceAllString(text, "linux:"+strings.Repeat("0", 32)))
}
