package cli

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/app"
)

// dryRoot returns the commands with their work taken out, so that only the reading of the command line is left.
func dryRoot(t *testing.T, got *[]string) *cobra.Command {
	world := app.App{ConfigPath: filepath.Join(t.TempDir(), "config.toml"), Getenv: func(string) string { return "" }, Now: time.Now}
	root := (&commands{world.Loaded()}).rootCommand()
	root.PersistentPreRunE = nil
	root.SetOut(new(strings.Builder))
	for _, command := range publicCommands(root) {
		if command.Name() != "completion" {
			command.RunE = func(_ *cobra.Command, args []string) error {
				*got = args
				return nil
			}
		}
	}
	return root
}

func publicCommands(parent *cobra.Command) (all []*cobra.Command) {
	for _, command := range parent.Commands() {
		if !command.Hidden {
			all = append(append(all, command), publicCommands(command)...)
		}
	}
	return all
}

// readLine returns the arguments that a command would get, or what is said about them.
func readLine(t *testing.T, args ...string) (got []string, complaint string) {
	root := dryRoot(t, &got)
	root.SetArgs(markTexts(root, args))
	if err := root.Execute(); err != nil {
		return nil, err.Error()
	}
	return got, ""
}

func TestEveryCommandSaysWhatToTypeInstead(t *testing.T) {
	librarysWords := regexp.MustCompile(`arg\(s\)|unknown (flag|command|shorthand)|invalid argument|flag needs|strconv|time: `)
	printsNoData := []string{
		"board", "next", "focus", "name", "alert", "alert test", "phone ntfy", "phone telegram", "phone off",
		"install", "uninstall", "demo", "config set", "config unset", "config edit", "config sample", "completion",
	}
	for _, command := range publicCommands(dryRoot(t, nil)) {
		name := called(command)
		refuses := func(want string, args ...string) {
			_, said := readLine(t, append(strings.Fields(name), args...)...)
			if !strings.Contains(said, want) || librarysWords.MatchString(said) {
				t.Errorf("%s %q: got %q, want our own words with %q", name, args, said, want)
			}
		}
		if command.Short == "" || !strings.HasPrefix(example(command), "agent-state "+name) {
			t.Errorf("%s needs a summary, and a first example that starts with its name", name)
		}
		words, _ := usageWords(command)
		if len(words) > 0 && !isOptional(words[0]) {
			refuses("as in: agent-state " + name)
		} else if _, said := readLine(t, strings.Fields(name)...); said != "" {
			t.Errorf("%s with no argument: %s", name, said)
		}
		refuses("agent-state "+name+" --help", "--nonsense")
		refuses("agent-state "+name+" --help", "-z")
		refuses("--lang LANGUAGE", "--lang")
		if !slices.ContainsFunc(words, isRepeated) {
			refuses("agent-state ", "one", "two", "three")
		}
		for _, flag := range []string{"timeout", "since"} {
			if command.Flag(flag) != nil {
				refuses("30s, 30m", "--"+flag, "30")
				refuses("like 90m", "--"+flag, "-1h")
				refuses("write 2d", "--"+flag, "2 days")
				if err := command.Flags().Set(flag, "1d"); err != nil {
					t.Errorf("%s --%s 1d: %v", name, flag, err)
				}
			}
		}
		if !slices.Contains(printsNoData, name) {
			refuses(`there is no format "xml"; use `, "--format", "xml")
			if err := command.Flags().Set("format", "json"); err != nil {
				t.Errorf("%s --format json: %v", name, err)
			}
		}
	}
}

func TestAMistakeIsAnsweredWithWhatWasMeant(t *testing.T) {
	for line, want := range map[string]string{
		"install claude":        "type: agent-state install --with-claude",
		"install Codex,gemini":  "type: agent-state install --with-codex --with-gemini",
		"uninstall claude pi":   "type: agent-state uninstall --with-claude --with-pi",
		"install --claude":      "type --with-claude",
		"stats 7d":              "type: agent-state stats --since 7d",
		"digest 2 hours":        "type: agent-state digest --since 2h",
		"quiet 30 min":          "type: agent-state quiet 30m",
		"list json":             "type: agent-state list --format json",
		"list --json":           "type --format json",
		"list -all":             "type --all",
		"list --all=maybe":      "type just --all",
		"send api fix this":     "in quotes",
		"send api --force":      "put -- before it",
		"new claude --model x":  "after --",
		"lsit --format json":    "try agent-state list",
		"config gte lang":       "try agent-state config get",
		"help sned":             "try agent-state send",
		"completion nushell":    "use bash, zsh, fish or powershell",
		"phone telegram secret": "no token",
	} {
		if _, said := readLine(t, strings.Fields(line)...); !strings.Contains(said, want) || strings.Contains(said, "secret") {
			t.Errorf("%s: got %q, want %q", line, said, want)
		}
	}
}

func TestATextMayStartWithADash(t *testing.T) {
	for _, text := range []string{"- fix this", "- one\n- two", "--force is wrong", "-5", "---", "-", "-h means help", "-修正"} {
		for _, args := range [][]string{{"send", "api", text, "--wait"}, {"send", "--timeout", "1d", "api", "--", text}, {"new", "api", "--name", text, text}} {
			if got, said := readLine(t, args...); !slices.Equal(got, []string{"api", text}) {
				t.Errorf("%q: got %q, %s", args, got, said)
			}
		}
	}
}
