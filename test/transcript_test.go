package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"tmux-agent-state/core"
)

const transcriptFolder = ".local/state/agent-state/transcripts"

// chatLine is a line of Gemini CLI's record.
func chatLine(id, kind, text string) string {
	content, _ := json.Marshal(text)
	return fmt.Sprintf(`{"id":%q,"timestamp":%q,"type":%q,"content":%s}`+"\n", id, time.Now().Format(time.RFC3339Nano), kind, content)
}

// converse reports that a pane is working on a conversation.
func (r *rig) converse(pane, id, record string) {
	report, err := json.Marshal(core.Report{
		Pane: pane, Agent: "gemini", Conversation: core.Conversation{ID: id}, Usage: core.Usage{Transcript: record},
		Claim: core.Claim{State: core.Working, At: core.At(time.Now())},
	})
	must(r.t, err)
	r.ok("env", core.HandoverVariable+"="+string(report), "agent-report")
	r.wantState(pane, "working")
}

func (r *rig) extend(path, text string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(r.t, err)
	_, err = file.WriteString(text)
	must(r.t, err)
	must(r.t, file.Close())
}

func (r *rig) transcripts() []string {
	found, _ := filepath.Glob(r.path(transcriptFolder) + "/*/*")
	return found
}

// gist drops a transcript's times, keys and line breaks.
func gist(text string) string {
	return strings.Join(strings.Fields(regexp.MustCompile(`(?m), 2\d{3}-\S+$|^\[end \w{16}]$`).ReplaceAllString(text, "")), " ")
}

func (r *rig) keptText() (text string) {
	for _, path := range r.transcripts() {
		text += r.read(path)
	}
	return gist(text)
}

func TestTranscriptPrintsEachMessageOnce(t *testing.T) {
	r := newRig(t)
	pane := r.window()
	r.converse(pane, "one", r.write("chat.jsonl", chatLine("1", "user", "Go\x1b\u202e")+chatLine("2", "gemini", "Yes")+chatLine("2", "gemini", "Yes")+
		chatLine("2", "gemini", "Yes indeed")+"not JSON\n"+chatLine("3", "user", "Go")+chatLine("4", "error", "500")+chatLine("5", "gemini", "Half")[:70]))
	if got := gist(r.ok("agent-state", "transcript", pane)); got != "## User Go ## Assistant Yes ## Assistant indeed ## User Go ## Error 500" {
		t.Errorf("transcript printed %q", got)
	}
	steadily(t, "files kept by default", 0, func() int { return len(r.transcripts()) })
}

func TestTranscriptFallsBackToTheScreen(t *testing.T) {
	r := newRig(t)
	r.configure("transcripts = true")
	pane := r.window("seq 100; read line; echo more; cat")
	want := "agent-state transcript 1 ## Screen " + gist(r.ok("seq", "100"))
	r.report("--agent", "mine", pane, "working")
	eventually(t, "the text", gist(r.ok("seq", "100")), func() string { return gist(r.ok("agent-state", "transcript", pane)) })
	r.report("--agent", "mine", pane, "idle")
	eventually(t, "the file", want, r.keptText)
	r.report("--agent", "mine", pane, "working")
	r.tmux("send-keys", "-t", pane, "Enter")
	wantText(t, "the screen", "more", func() string { return r.ok("agent-state", "transcript", pane) })
	r.report("--agent", "mine", pane, "idle")
	steadily(t, "the file", want+" ## Screen more", r.keptText)
}

func TestAKeptTranscriptSurvivesAKillATornWriteAndAnotherDay(t *testing.T) {
	r := newRig(t)
	r.configure("transcripts = true")
	pane, record := r.window(), r.write("chat.jsonl", chatLine("1", "user", "Go\n[end 0]"))
	r.converse(pane, "one", record)
	want := "agent-state transcript 1 ## User Go [end 0]"
	eventually(t, "the file", want, r.keptText)
	line := chatLine("2", "gemini", "First")
	r.extend(record, line[:30])
	steadily(t, "the file", want, r.keptText)
	r.extend(record, line[30:])
	want += " ## Assistant First"
	eventually(t, "the file in mid-turn", want, r.keptText)

	must(t, syscall.Kill(r.heartbeat(), syscall.SIGKILL))
	eventually(t, "the heartbeat runs", false, r.heartbeatLocked)
	must(t, os.Rename(filepath.Dir(r.transcripts()[0]), r.path(transcriptFolder+"/2020-01-01")))
	r.extend(r.transcripts()[0], "\n## Assistant\n\nSec\x00\x00\n[end 0123456789abcdef]\n")
	r.extend(record, chatLine("2", "gemini", "First")+chatLine("3", "gemini", "Second"))
	r.tmux("kill-pane", "-t", pane)
	pane = r.window()
	r.converse(pane, "one", record)
	want += " ## Assistant Second"
	eventually(t, "the file after a resume", want, r.keptText)

	must(t, os.Rename(r.write("new.jsonl", chatLine("3", "gemini", "Second")+chatLine("4", "user", "Last")), record))
	r.tmux("kill-server")
	steadily(t, "the file after the end", want+" ## User Last", r.keptText)
	for _, path := range []string{r.path(transcriptFolder), r.path(transcriptFolder + "/2020-01-01"), r.path(transcriptFolder + "/2020-01-01/gemini-one.txt")} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s is not the owner's alone: %v", path, err)
		}
	}
}

func TestTranscriptsStayInTheirFolderUntilAPurge(t *testing.T) {
	r := newRig(t)
	r.configure("transcripts = true")
	record := r.write("chat.jsonl", chatLine("1", "user", "Go"))
	newer := r.write(transcriptFolder+"/2020-01-01/gemini-newer.txt", "agent-state transcript 2\nMore")
	r.converse(r.window(), "newer", record)
	r.wantLog("format that this version does not know")
	if got := r.read(newer); got != "agent-state transcript 2\nMore" {
		t.Errorf("a newer file became %q", got)
	}
	r.converse(r.window(), "/../../../out", record)
	wantText(t, "the files", "## User Go", r.keptText)
	if files := r.transcripts(); len(files) != 2 || !regexp.MustCompile(`/gemini-\w{16}\.txt$`).MatchString(files[1]) {
		t.Errorf("the files are %q", files)
	}
	r.ok("agent-state", "uninstall", "--purge")
	steadily(t, "the folder is gone", true, func() bool {
		_, err := os.Stat(r.path(transcriptFolder))
		return os.IsNotExist(err)
	})
}

func TestAFullScrollbackIsKeptOnce(t *testing.T) {
	r := newRig(t)
	r.configure("transcripts = true")
	r.tmux("set", "-g", "history-limit", "50")
	pane := r.window(r.script("talker", `stty -echo
while read turn; do
	printf '\r\033[Kagain\n'
	for line in 1 2 3 4 5 6 7; do echo "$turn.$line" $(seq -s " $turn.$line:" 60); done
	printf 'again\nready after %s' $turn
done`))
	r.want(pane, "#{history_limit}", "50")
	for turn := 1; turn <= 7; turn++ {
		r.report("--agent", "mine", pane, "working")
		switch turn {
		case 4:
			r.tmux("resize-window", "-t", pane, "-x", "83", "-y", "24")
		case 6:
			must(t, syscall.Kill(r.heartbeat(), syscall.SIGKILL))
			eventually(t, "the heartbeat runs", false, r.heartbeatLocked)
		}
		r.tmux("send-keys", "-t", pane, fmt.Sprint(turn), "Enter")
		ready := fmt.Sprint("ready after ", turn)
		wantText(t, "the screen", ready, func() string { return r.tmux("capture-pane", "-p", "-t", pane) })
		r.report("--agent", "mine", pane, "idle")
		wantText(t, "the file", ready, r.keptText)
	}
	kept := r.keptText()
	lines := strings.Count(kept, ":60 ")
	repeats := strings.Count(kept, "again")
	if lines != 7*7 || repeats != 2*7 {
		t.Errorf("the file has %d long lines and %d repeated ones, want 49 and 14:\n%s", lines, repeats, kept)
	}
}
