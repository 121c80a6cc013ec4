package box_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

func typing(agent string) core.Typing { return adapters.Load(config.Config{}).Find(agent).Typing }

func TestTheSubmitKeyIsReadFromTheAgentsSettings(t *testing.T) {
	for _, c := range []struct{ agent, file, text, want string }{
		{"claude", "keybindings.json", `{"bindings":[{"context":"Chat","bindings":{"enter":"chat:newline","ctrl+q":"chat:submit"}}]}`, "C-q"},
		{"claude", "keybindings.json", `{"bindings":[{"context":"Chat","bindings":{"ctrl+x ctrl+s":"chat:submit"}}]}`, ""},
		{"claude", "other.json", `{}`, ""},
		{"opencode", "tui.json", "\ufeff{\r\n\"keybinds\":{\"input_submit\":\"super+return, alt+return\"}}", "M-Enter"},
		{"opencode", "tui.jsonc", "// mine\n{\"keybinds\":{\n// \"input_submit\":\"ctrl+a\",\n\"input_submit\":\"ctrl+s\"}}", "C-s"},
		{"pi", "keybindings.json", `{"tui.input.submit":["ctrl+d","Ctrl+Enter"]}`, "\x1b[13;5u"},
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, c.file), []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := typing(c.agent).SubmitKey(folder); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.agent, c.text, got, c.want)
		}
	}
}

func TestOnlyWhatLooksLikeAHintMayBeOne(t *testing.T) {
	const rule = "────────\n"
	suggestion, draft := recorded(t, "testdata/claude/suggestion.txt"), recorded(t, "testdata/claude/draft-cursor-at-start.txt")
	suggestion.Text = strings.Join(menu.Lines(suggestion.Text), "\n")
	for name, c := range map[string]struct {
		agent   string
		capture core.Capture
		want    bool
	}{
		"a suggestion without colours": {"claude", suggestion, true},
		"a draft with colours":         {"claude", draft, false},
		"a hint in Chinese":            {"qwen", core.Capture{Text: rule + ">   輸入您的消息\n" + rule, CursorX: 2, CursorY: 1}, true},
		"an indented draft":            {"qwen", core.Capture{Text: rule + ">   輸入您的消息\n" + rule, CursorX: 16, CursorY: 1}, false},
		"a draft":                      {"gemini", recorded(t, "testdata/gemini/draft-cursor-at-start.txt"), false},
	} {
		if got := typing(c.agent).MayHint(c.capture); got != c.want {
			t.Errorf("%s, %s: %v", c.agent, name, got)
		}
	}
}

func TestOMPsRuledBoxesAreRead(t *testing.T) {
	for _, below := range []string{"────────\n π · Mock One", "\n π · Mock One"} {
		for rows, want := range map[string]string{"❯": "", "❯ half typed\n  and more": "half typed\nand more", "❯ !ls": shell} {
			capture := core.Capture{Text: " An answer\n\n────────\n" + rows + "\n" + below, CursorX: 2, CursorY: 3}
			if got := read("omp", capture); got != want {
				t.Errorf("%q: got %q, want %q", capture.Text, got, want)
			}
		}
	}
}
