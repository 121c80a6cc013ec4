package core

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzLine(f *testing.F) {
	for _, seed := range []string{"", " a\r\nb\t", "\x1b]0;x\a\u009b", "\xff\xfe", "a\u202eb", strings.Repeat("é ", 300)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := SanitizeLine(text)
		if !utf8.ValidString(line) || utf8.RuneCountInString(line) > maxLine || strings.ContainsFunc(line, unicode.IsControl) || SanitizeLine(line) != line {
			t.Fatalf("SanitizeLine(%q) = %q", text, line)
		}
	})
}

func TestAsked(t *testing.T) {
	for text, want := range map[string]string{
		"Done.":                              "",
		"Ready. Go on? (y/n)":                "Go on? (y/n)",
		"Ready. Go on? 🙂":                    "Go on? 🙂",
		"Why? Because.":                      "",
		"Two ways.\nWhich one?\n":            "Which one?",
		"It fails. Shall I edit main.go?":    "Shall I edit main.go?",
		"Ready. **Go on?**":                  "Go on?",
		"終わりました。続けますか？":                      "続けますか？",
		"Use this:\n```\nx = a ? b : c\n```": "",
	} {
		if got := TrailingQuestion(text); got != want {
			t.Errorf("TrailingQuestion(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestCommandLooksThroughInterpreters(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/ollama run llama3":                       "ollama run llama3",
		"node --max-old-space-size=4096 /x/gemini.js -y":   "gemini -y",
		"/nix/store/x/bin/.claude-wrapped":                 "claude",
		"/x/bin/claude.exe -p hi":                          "claude -p hi",
		"python3.12 -m aider":                              "aider",
		"/bin/sh -e /home/me/bin/agent.sh":                 "agent",
		"sh -c claude":                                     "sh -c claude",
		"bash -lc codex":                                   "bash -lc codex",
		"-zsh":                                             "zsh",
		"bash --rcfile /home/me/.bashrc":                   "bash --rcfile /home/me/.bashrc",
		"node -r /x/.pnp.cjs --import tsx /x/bin/codex.js": "codex",
		"deno run -A /x/pi.ts":                             "pi",
		"vim codex":                                        "vim codex",
	} {
		if got := strings.Join(Process{Args: strings.Fields(line)}.Command(), " "); got != want {
			t.Errorf("%q is %q, want %q", line, got, want)
		}
	}
}
