package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEachPartOfALaunchIsRepeatedDroppedOrNamed(t *testing.T) {
	for _, c := range []struct{ launch, safe, unknown string }{
		{"claude -c --model=opus --add-dir a b --verbose fix", "--model=opus --add-dir a b --verbose", ""},
		{"claude --permission-mode acceptEdits --tools Read --settings s.json", "--permission-mode default --tools Read --settings s.json", ""},
		{"claude --permission-mode plan --allowedTools Bash Edit -w x", "--permission-mode plan", ""},
		{"claude --permission-mode newMode", "", "--permission-mode"},
		{"claude -- --not-a-flag", "", ""},
		{"codex --yolo resume --last", "--sandbox workspace-write --ask-for-approval on-request", ""},
		{"codex -s read-only -a never fix", "--ask-for-approval on-request -s read-only", ""},
		{"codex -c model_provider=mock -c model_reasoning_effort=high", "-c model_provider=mock -c model_reasoning_effort=high", ""},
		{"codex -c model_providers.x.experimental_bearer_token=s", "", "-c"},
		{"codex --remote ws://far", "", "--remote"},
		{"gemini -y -s -m pro -i fix", "-s -m pro", ""},
		{"qwen --yolo --exclude-tools a b", "--approval-mode default --exclude-tools a b", ""},
		{"qwen --openai-base-url https://me:pw@host", "", "--openai-base-url"},
		{"copilot --allow-all-tools --deny-tool shell(rm) --deny-url=x", "--deny-tool shell(rm) --deny-url=x", ""},
		{"cline --auto-approve false -P x", "--auto-approve false -P x", ""},
		{"cline --auto-approve=true -k=secret", "--auto-approve false", "-k"},
		{"opencode --auto -c --agent plan", "--agent plan", ""},
		{"kilo -m a/b --prompt fix", "-m a/b", ""},
		{"pi -nt -xt bash --api-key secret", "-nt -xt bash", "--api-key"},
		{"omp --approval-mode=yolo --tools=read", "--approval-mode always-ask --tools=read", ""},
	} {
		words := strings.Fields(c.launch)
		got := shipped.Find(words[0]).Restore.Sort(words[1:])
		if strings.Join(got.Safe, " ") != c.safe || strings.Join(got.Unknown, " ") != c.unknown {
			t.Errorf("%s: got %q and unknown %q, want %q and %q", c.launch, got.Safe, got.Unknown, c.safe, c.unknown)
		}
	}
}

func TestWhatRestoreRepeatsLiftsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		restore := shipped.Find(rapid.SampledFrom(strings.Fields("claude codex gemini qwen copilot cline opencode pi omp")).Draw(t, "agent")).Restore
		words := []string{"yolo", "never", "true", "plan", "bypassPermissions", "danger-full-access", "--new"}
		entries := slices.Concat(restore.Flags, restore.Switches, restore.Drops, restore.Continues)
		for lift := range restore.Lifts {
			entries = append(entries, lift, lift, lift)
		}
		for _, entry := range entries {
			words = append(words, strings.Split(strings.Fields(entry)[0], "|")...)
		}
		slices.Sort(words)
		args := rapid.SliceOfN(rapid.SampledFrom(words), 0, 8).Draw(t, "args")
		first := restore.Sort(args)
		if again := restore.Sort(first.Safe); again.Lifted != nil || again.Unknown != nil || again.Continues {
			t.Fatalf("%q gives %q, which is %+v", args, first.Safe, again)
		}
		if stored := restore.Sort(first.Repeatable); !slices.Equal(stored.Safe, first.Safe) {
			t.Fatalf("%q gives %q, but %q once it was stored", args, first.Safe, stored.Safe)
		}
	})
}
