package adapters_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
)

// sight is what an agent shows: a title, a screen or a session file, written from the strings in its source.
type sight struct {
	want                core.State
	title, screen, file string
}

var untested = map[string]struct {
	is, isNot []string
	sights    []sight
}{
	"agy": {
		is:    []string{"agy", "/opt/bin/agy --conversation 1", "agy -i hi"},
		isNot: []string{"agy -p hi", "agy --print=hi", "agy update", "antigravity chat", "agyx"},
		sights: []sight{
			{want: core.Idle, screen: "Press\nesc to cancel it.\n────\n>\n────\n? for shortcuts    A model"},
			{want: core.Working, screen: ">\n────\nesc to cancel    A model"},
			{want: core.Blocked, screen: "> 1. Yes\n  2. No\n  ↑/↓ Navigate · tab Amend · f full diff\nesc to cancel    A model"},
			{want: core.Blocked, screen: "Do you trust the contents of this project?\n> Yes\n  No\n  ↑/↓ Navigate · enter Confirm"},
		},
	},
	"cursor": {
		is: []string{
			"cursor-agent", "/opt/bin/agent --use-system-ca /opt/cursor-agent/versions/1/index.js --resume 1", "node /opt/cursor-agent/versions/1/index.js",
		},
		isNot: []string{"cursor .", "agent", "ssh-agent", "cursor-agent -p hi", "/opt/bin/agent --use-system-ca /opt/cursor-agent/versions/1/index.js login"},
		sights: []sight{
			{want: core.Idle, screen: "Press ctrl+c to stop the server.\n  → Add a follow-up\n  A model · 14%"},
			{want: core.Working, screen: "  → Add a follow-up      ctrl+c to stop\n  A model · 14%\n  ~/a · main"},
			{want: core.Working, screen: " ⬢ Reading\n  → a draft\n  A model · 14%"},
			{want: core.Blocked, screen: " Run this command?\n  → Run (once) (y)\n    Skip & tell the agent what to do instead (esc or n)"},
			{want: core.Blocked, screen: " Write to this file?\n  → Proceed (y)\n    Reject & propose changes (esc or n or p)\n    Add Write(a) (tab)"},
			{want: core.Blocked, screen: "│ ▶ [a] Trust this workspace │\n│   [q] Quit │\n╰───╯"},
		},
	},
	"kiro": {
		is:    []string{"kiro-cli", "kiro-cli chat --resume", "kiro-cli --agent a", "kiro-cli-chat chat"},
		isNot: []string{"kiro .", "kiro-cli login", "kiro-cli acp", "kiro-cli chat --no-interactive hi", "kiro-cli-term"},
		sights: []sight{
			{want: core.Idle, screen: "Press Esc while Kiro is working to stop it.\n›  ask a question or describe a task ↵"},
			{want: core.Idle, screen: " Models\n esc to close · ↑↓ to navigate"},
			{want: core.Working, screen: "›  Kiro is working · 5s · Type to steer"},
			{want: core.Blocked, screen: " shell requires approval\n ❯ Yes, single permission\n esc to close · ↑↓ to navigate"},
			{want: core.Blocked, screen: " ❯ Approve all pending\n   Exit (cancel subagents)"},
		},
	},
	"aider": {
		is:    []string{"aider", "python3.12 /opt/bin/aider --model x", "python -m aider"},
		isNot: []string{"aider --message hi", "aider -m hi", "aider --browser", "aider-install"},
		sights: []sight{
			{want: core.Idle, screen: "Tokens: 2k sent\n────\nmain.go\n> \n\n"},
			{want: core.Idle, screen: "diff-fenced multi> one\ndiff-fenced multi> two"},
			{want: core.None, screen: "> /a\n  /add  /ask"},
			{want: core.Working, screen: "> fix it\n\n   ░█    Waiting for gpt-4o"},
			{want: core.Working, screen: "Create new file? (Y)es/(N)o [Yes]: y\nApplied edit to a.go"},
			{want: core.Blocked, screen: "make\nRun shell command? (Y)es/(N)o/(D)on't ask again [Yes]: "},
		},
	},
	"amp": {
		is:    []string{"amp", "/opt/bin/amp.exe --mode smart", "amp threads continue T-1"},
		isNot: []string{"amp main.rs", "amp -x hi", "amp threads list", "ampl"},
		sights: []sight{
			{want: core.None, title: "host"},
			{want: core.Idle},
			{want: core.Idle, title: "修复 bug - amp - ~/a"},
			{want: core.Working, title: "⡵ amp - ~/a"},
			{want: core.Working, title: "⣂ Fix it - amp - ~/a"},
			{want: core.Blocked, title: "◆ Plugin confirmation needed: Fix it - amp - ~/a"},
			{want: core.Blocked, title: "⣂ Fix it - amp - ~/a", screen: "Approval Required\nAllow All for This Session\nAllow All for Every Session"},
		},
	},
	"auggie": {
		is:    []string{"node /opt/bin/auggie", "node /lib/@augmentcode/auggie/augment.mjs"},
		isNot: []string{"auggie --print hi", "auggie --acp", "node augment.mjs"},
		sights: []sight{
			{want: core.Idle, screen: "Plan Complete\nEsc to interrupt"},
			{want: core.Working, screen: " ⠋ Thinking (3s • esc to interrupt)"},
			{want: core.Working, screen: " ⠋ Thinking (3s • esc to interrupt • /queue to manage)"},
			{want: core.Blocked, screen: " ⠋ Thinking (3s • esc to interrupt)\n│  Tool Approval Required   │"},
			{want: core.Blocked, screen: "│  Ask User (1 of 2)   │"},
			{want: core.Blocked, screen: "│  Plan Complete   │"},
		},
	},
	"droid": {
		is:    []string{"droid", "/opt/bin/droid --resume", "node /opt/bin/droid"},
		isNot: []string{"droid exec hi", "sh /opt/droid.sh", "/opt/android", "droidcam"},
		sights: []sight{
			{want: core.Idle, screen: "Yes, uninstall\nNo, cancel"},
			{want: core.Idle, screen: "2. Exit without trusting\nEnter to confirm · Esc to exit\nAuto (Off)"},
			{want: core.Working, screen: "⠋ Streaming...  (Press ESC to stop)\nAuto (Off)"},
			{want: core.Blocked, screen: "⠋ Waiting for tool confirmation...  (Press ESC to stop)"},
			{want: core.Blocked, screen: "> Yes, allow\n  Yes, and always allow low\n  No, cancel"},
			{want: core.Blocked, screen: "↑/↓ Navigate • Space/Enter/1–9 Select • ESC stop agent"},
			{want: core.Blocked, screen: "2. Exit without trusting\nEnter to confirm · Esc to exit"},
		},
	},
	"goose": {
		is:    []string{"goose", "goose session", "goose session --resume"},
		isNot: []string{"goose up", "goose -dir session status", "goose postgres x up", "goose session list", "goose mcp memory"},
		sights: []sight{
			{want: core.Idle, screen: "goose is ready\n> "},
			{want: core.Idle, screen: "Done.\n🪿 a draft"},
			{want: core.Working, screen: "> fix it\n◐  Thinking...  (Ctrl+C to interrupt)"},
			{want: core.Working, screen: "◇  Goose would like to call the above tool, do you allow?\n│  Allow\n│"},
			{want: core.Blocked, screen: "◆  Goose would like to call the above tool, do you allow?\n│  ● Allow\n│  ○ Deny\n└  "},
		},
	},
	"openclaude": {
		is:    []string{"openclaude", "node --max-old-space-size=8192 --expose-gc /opt/bin/openclaude"},
		isNot: []string{"claude", "node /lib/other/dist/cli.mjs"},
		sights: []sight{
			{want: core.Idle, file: `{"sessionId":"a","status":"idle","updatedAt":1}`},
			{want: core.Idle, file: `{"sessionId":"a","status":"waiting","waitingFor":"dialog open"}`},
			{want: core.Working, file: `{"sessionId":"a","status":"busy"}`},
			{want: core.Blocked, file: `{"sessionId":"a","status":"waiting","waitingFor":"approve Bash"}`},
		},
	},
}

func TestAnUntestedAgentIsReadAsItsSourceSays(t *testing.T) {
	for name, cases := range untested {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			t.Setenv("HOME", home)
			t.Setenv("OPENCLAUDE_CONFIG_DIR", "")
			agent := shipped.Find(name)
			if !agent.Untested || agent.Hookable() || agent.Typing.Box != nil || agent.Dialog != nil {
				t.Error("it must be marked untested, and be neither hooked nor typed into")
			}
			for _, command := range slices.Concat(cases.is, cases.isNot) {
				first := slices.IndexFunc(shipped, func(other core.Agent) bool { return other.Runs(process(command)) })
				if got := first >= 0 && shipped[first].Name == name; got != slices.Contains(cases.is, command) {
					t.Errorf("%q is taken for it: %v", command, got)
				}
			}
			self := core.Process{ProcessID: core.ProcessID{PID: os.Getpid()}}
			file := filepath.Join(home, "."+name, "sessions", strconv.Itoa(self.PID)+".json")
			if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
				t.Fatal(err)
			}
			for _, seen := range cases.sights {
				if err := os.WriteFile(file, []byte(seen.file), 0o600); err != nil {
					t.Fatal(err)
				}
				view := core.View{Now: core.At(time.Now()), Screen: func() core.Screen {
					return core.Screen{Title: seen.title, Text: seen.screen, Unwrapped: seen.screen}
				}}
				if got := state.FirstSignal(core.Record{}, agent.StandIns(self, os.Getenv), view).State; got != seen.want {
					t.Errorf("%q %q %s gives %v, want %v", seen.title, seen.screen, seen.file, got, seen.want)
				}
			}
		})
	}
}
