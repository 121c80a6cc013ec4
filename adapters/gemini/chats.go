package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

const (
	// chatBytes is how much of either end of a chat log is read.
	chatBytes = 256 << 10
	// resumedFor is how long after a chat log was written it may turn out to be the one on the screen.
	resumedFor = 20 * time.Second
	// A chat is known on the screen by this many of its last letters, and not by fewer than leastLetters.
	lastLetters, leastLetters = 40, 4
)

// resumedLog returns the chat log of a resumed session. Its hook names a file with the time of the resume, which is not that.
func resumedLog(named string) string {
	folder, name := filepath.Split(named)
	at := strings.LastIndex(name, "-")
	if at < 0 {
		return named
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries { // the names begin with the time
		if entry.Name() != name && strings.HasSuffix(entry.Name(), name[at:]) {
			return filepath.Join(folder, entry.Name())
		}
	}
	return named
}

// writtenAfter returns the chat logs beside one that were written later than it, and lately.
func writtenAfter(log string, now time.Time) (logs []string) {
	since := now.Add(-resumedFor)
	if own, err := os.Stat(log); err == nil && own.ModTime().After(since) {
		since = own.ModTime()
	}
	entries, _ := os.ReadDir(filepath.Dir(log))
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.ModTime().After(since) && strings.HasSuffix(entry.Name(), ".jsonl") {
			logs = append(logs, filepath.Join(filepath.Dir(log), entry.Name()))
		}
	}
	return logs
}

// shownLog returns the chat log whose last message stands lowest on the screen. Of equals it takes the first.
func shownLog(logs []string, screen string, message func(string) (core.Message, bool)) string {
	lines := menu.Lines(screen)
	if box := menu.Last(lines, func(line string) bool { return strings.HasPrefix(line, " > ") }); box >= 0 {
		lines = lines[:box]
	}
	shown := string(letters(strings.Join(lines, "")))
	best, lowest := logs[0], 0
	for _, log := range logs {
		end := endOf(log, message)
		if at := strings.LastIndex(shown, end); end != "" && at >= 0 && at+len(end) > lowest {
			best, lowest = log, at+len(end)
		}
	}
	return best
}

// endOf returns the last letters of a chat's last message, or "" if they are too few to know it by.
func endOf(log string, message func(string) (core.Message, bool)) string {
	for line := range tail.Lines(log, chatBytes) {
		last, ok := message(line)
		if !ok {
			continue
		}
		end := letters(last.Text)
		if len(end) < leastLetters {
			return ""
		}
		return string(end[max(0, len(end)-lastLetters):])
	}
	return ""
}

// letters leaves out what wrapping and Markdown change.
func letters(text string) []rune {
	return slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// sessionOf returns the id in a chat log's first line.
func sessionOf(log string) string {
	for line := range tail.Head(log, chatBytes) {
		return core.SanitizeLine(gjson.Get(line, "sessionId").Str)
	}
	return ""
}

// chats is the source that tells when /resume has opened another chat in an idle agent.
type chats struct {
	core.Silent
	agent *core.Agent
}

func (c chats) About(view core.View) (about core.About) {
	known := view.Usage.Transcript
	if known != "" && c.agent.Message != nil && !c.agent.TitleStates.Read(view.Title).Active() {
		if id, log := picked(known, view, c.agent.Message); id != "" {
			about.Conversation.ID, about.Usage.Transcript = id, log
		}
	}
	return about
}

// picked returns the chat that /resume has put on the screen in place of the known one, if it has. No hook tells of that.
// Gemini CLI writes to the chosen log, but so does another Gemini CLI to its own, and the screen must decide.
func picked(known string, view core.View, message func(string) (core.Message, bool)) (id, log string) {
	others := writtenAfter(known, view.Now.Time())
	if len(others) == 0 {
		return "", ""
	}
	log = shownLog(append([]string{known}, others...), view.Screen().Text, message)
	if log == known {
		return "", ""
	}
	return sessionOf(log), log
}
