package adapters_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

// restoreFiles writes the files that grew in a recording below a new home, and returns the transcript's path too.
func restoreFiles(t *testing.T, recording string) (getenv core.Getenv, transcript string) {
	home, files := t.TempDir(), map[string]string{}
	for _, e := range load(t, recording) {
		if e.kind == "append" {
			path := strings.Replace(e.Get("path").Str, "/home/user", home, 1)
			if files[path] += e.Get("line").Str + "\n"; transcript == "" && e.Get("label").Str != "index" {
				transcript = path
			}
		}
	}
	for path, text := range files {
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return func(name string) string { return map[string]string{"HOME": home}[name] }, transcript
}

func TestUsageIsReadFromRecordedTranscripts(t *testing.T) {
	for recording, expected := range recordings(t) {
		if expected.Usage == nil {
			continue
		}
		want := *expected.Usage
		var pane core.Pane
		getenv, transcript := restoreFiles(t, recording)
		pane.Usage.Transcript, want.Transcript = transcript, transcript
		if got := adapterOf(recording).Usage(pane, getenv); got != want {
			t.Errorf("%s: got %+v, want %+v", recording, got, want)
		}
	}
}

func TestCodexWithNoHookIsFoundOnlyByAThreadNameOfItsOwn(t *testing.T) {
	getenv, _ := restoreFiles(t, "codex/exit")
	used := func(title string) int64 { return adapterOf("codex/").Usage(core.Pane{Title: title}, getenv).Used }
	if named, unnamed := used("⠋ Mock task 16 | project"), used("project"); named != 50100 || unnamed != 0 {
		t.Errorf("used: %d by name and %d by directory alone, want 50100 and 0", named, unnamed)
	}
	index := getenv("HOME") + "/.codex/session_index.jsonl"
	text, _ := os.ReadFile(index)
	if err := os.WriteFile(index, append(text, `{"id":"another","thread_name":"Mock task 16"}`...), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := used("Mock task 16 | project"); got != 0 {
		t.Errorf("used %d with two threads of that name, want 0", got)
	}
}
