package box_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// refused stands for any error but that of shell mode.
const refused, shell = "(refused)", "(shell mode)"

func read(agent string, capture core.Capture) string {
	text, err := adapters.Load(config.Config{}).Find(agent).Typing.Box(capture)
	switch {
	case err == nil:
		return text
	case strings.Contains(err.Error(), "shell mode"):
		return shell
	}
	return refused
}

// recorded reads a file whose first line has the cursor, and whose rest is from capture-pane -e.
func recorded(t *testing.T, file string) (capture core.Capture) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	head, screen, _ := strings.Cut(string(text), "\n")
	if _, err := fmt.Sscanf(head, "cursor_x=%d cursor_y=%d cursor_flag=%t", &capture.CursorX, &capture.CursorY, &capture.CursorShown); err != nil {
		t.Fatal(file, err)
	}
	capture.Text = screen
	return capture
}

// wants has what each screen holds, by agent and name or by name. Any other has an empty box.
var wants = map[string]string{
	"draft": "half typed", "draft-cursor-at-start": "half typed", "draft-multi-line": "first line\nsecond line\n",
	"draft-after-interrupt": "demo:silent", "menu-file": "see @not", "menu-slash": "/", "shell-mode": shell,
	"claude/draft-long-paste": "[Pasted text #4 +400 lines]", "codex/draft-long-paste": "[Pasted Content 20407 chars]",
	"gemini/draft-long-paste": "[Pasted Text: 401 lines]", "opencode/draft-long-paste": "[Pasted ~401 lines]",
	"omp/draft-long-paste": "📄 #1", "omp/python-mode": shell,
	"pi/draft-long-paste": "[paste #1 +401 lines]",
	"dialog":              refused, "dialog-with-draft": refused, "menu-model": refused, "menu-rewind": refused, "menu-commands": refused,
	"menu-settings": refused, "usage-limit-menu": refused, "usage-limit-menu-fullscreen": refused, "gemini/usage-limit": refused,
	"after-escape-twice": refused, "resume-other-folder": refused,
}

func TestRecordedScreens(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.txt")
	if len(files) == 0 {
		t.Fatal("no screens")
	}
	for _, file := range files {
		agent, name := filepath.Base(filepath.Dir(file)), strings.TrimSuffix(filepath.Base(file), ".txt")
		want, capture := wants[agent+"/"+name]+wants[name], recorded(t, file)
		if got := read(agent, capture); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}

		capture.Text = strings.Join(menu.Lines(capture.Text), "\n")
		if name == "suggestion" {
			want = "run the tests" // only its colour tells it from a draft
		}
		if got := read(agent, capture); got != want {
			t.Errorf("%s without colours: got %q, want %q", file, got, want)
		}

		if name == "menu-commands" {
			continue // its box is empty, and only the cursor tells of the menu
		}
		for capture.CursorY = -1; want != "" && capture.CursorY < 40; capture.CursorY++ {
			for _, capture.CursorX = range []int{0, 2, 3, 5} {
				if read(agent, capture) == "" {
					t.Errorf("%s looks empty with the cursor at %d,%d", file, capture.CursorX, capture.CursorY)
				}
			}
		}
	}
}

func TestDrawnScreens(t *testing.T) {
	const rule = "────────────────────\n"
	const foot = "  ┃\n  ┃  Build · m\n  ╹▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀\n"
	for _, c := range []struct {
		name, agent, screen string
		x, y                int
		want                string
	}{
		{"a name fills the rule", "claude", " a very long name ─\n❯\u00a0\n" + rule, 2, 1, ""},
		{"a wrapped suggestion", "claude", rule + "❯\u00a0r\x1b[2mun all\n  the tests\x1b[0m\n" + rule, 2, 1, ""},
		{"a colour with a 2 is not dim", "claude", rule + "❯\u00a0h\x1b[38;2;2;2;2mi\n" + rule, 2, 1, "hi"},
		{"one letter", "claude", rule + "❯\u00a0\x1b[7mx\n" + rule, 2, 1, "x"},
		{"a draft like a placeholder", "claude", rule + "❯\u00a0\x1b[7mT\x1b[0mry \"x\"\n" + rule, 2, 1, `Try "x"`},
		{"a box in the draft", "claude", rule + "❯\u00a0a\n  ──\n  ❯\u00a0\n  ──\n" + rule, 4, 3, "a\n──\n❯\u00a0\n──"},
		{"spaces", "claude", rule + "❯\u00a0\n" + rule, 4, 1, refused},
		{"blank rows", "codex", rule + "›\n\n" + rule, 2, 1, refused},
		{"no bottom edge", "codex", rule + "›\n", 2, 1, refused},
		{"resuming", "gemini", " ⠋ Resuming session...\n\n" + rule + " hint\n▄▄▄\n >   Type your message or @path/to/file\n▀▀▀", 3, 5, refused},
		{"no focus", "gemini", "▄▄▄\n >   Type your message or @path/to/file\n▀▀▀\n workspace\n ~/project\n", 0, 5, ""},
		{"an earlier prompt", "gemini", "▄▄▄\n > hello\n▀▀▀\n╭──\n│ Allow?\n│\n│ 1. Allow once\n│ 2. No\n╰──\n", 0, 9, refused},
		{"a wrapped placeholder", "gemini", "▄▄▄\n *   Type your message or\n   @path/to/file\n▀▀▀", 3, 1, ""},
		{"a sidebar", "opencode", "  ┃                 Files\n  ┃                 a.go\n" + foot, 5, 1, ""},
		{"wide text by a sidebar", "opencode", "  ┃\n  ┃  日本語日本語   a.go\n" + foot, 17, 1, "日本語日本語"},
		{"a scrolled paste", "pi", "─── ↑ 9 more ───────\n!b\nc\n" + rule, 1, 2, "!b\nc"},
		{"a rule in the draft", "pi", rule + "────\n\n" + rule, 0, 2, "────\n"},
		{"a search field", "pi", rule + ">\n\n→ one\n" + rule, 2, 1, refused},
	} {
		if got := read(c.agent, core.Capture{Text: c.screen, CursorX: c.x, CursorY: c.y, CursorShown: true}); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.agent, c.name, got, c.want)
		}
	}
}
