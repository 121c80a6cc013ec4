package adapters_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

func configured(text string) (core.Registry, []config.Problem) {
	settings, problems := config.Parse([]byte(text))
	return adapters.Load(settings), append(problems, adapters.Check(settings)...)
}

func process(command string) core.Process { return core.Process{Args: strings.Fields(command)} }

func TestEachShippedFileIsAValidTableOfTheUsers(t *testing.T) {
	paths, _ := filepath.Glob("agents/*.toml")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".toml")
		text, _ := os.ReadFile(path)
		table := regexp.MustCompile(`(?m)^\[+`).ReplaceAllString(string(text), "${0}agent.")
		registry, problems := configured("[[agent]]\n" + strings.Replace(table, `name = "`+name+`"`, `name = "mine"`, 1))
		if len(problems) > 0 || registry[0].Name != "mine" || shipped.Find(name).Runs == nil {
			t.Errorf("%s: the first agent is %q, with the problems %v", path, registry[0].Name, problems)
		}
	}
	text, _ := os.ReadFile("generic.toml")
	if err := toml.NewDecoder(strings.NewReader(string(text))).DisallowUnknownFields().Decode(new(config.Agent)); err != nil {
		t.Error(err)
	}
}

func TestAnAgentIsKnownByItsCommandLine(t *testing.T) {
	registry, _ := configured("[[agent]]\nname = 'mine'\nprocess = '\\Qmy.agent'\nidle_title = 'x'")
	for command, want := range map[string]string{
		"my.agent chat": "mine", "myxagent": "", "vim my.agent": "",
		"/opt/claude/versions/2.1.358": "claude", "node /lib/claude-code/cli.js": "claude", "node /lib/gemini-cli/dist/index.js": "gemini",
		"codex-aarch64-apple-darwin": "codex", "codex app-server": "", "pip": "",
	} {
		got := ""
		if at := slices.IndexFunc(registry, func(agent core.Agent) bool { return agent.Runs(process(command)) }); at >= 0 {
			got = registry[at].Name
		}
		if got != want {
			t.Errorf("%s is %q, want %q", command, got, want)
		}
	}
}

func TestAFaultyTableIsNamedByItsLineAndCostsNoOther(t *testing.T) {
	const hooks = "[agent.hooks]\nfile = 'x'\n[[agent.hooks.event]]\nname = 'Stop'\n"
	const good = "[[agent]]\nname = 'good'\n" + hooks + "[[agent]]\n"
	for table, want := range map[string]config.Problem{
		"name = 'x'\n" + hooks + "[[agent.hooks.event]]\nname = 'A'\nstate = 'busy'": {Line: 15, Text: "state must be"},
		"name = 'x'\n" + hooks + "when = { kind = '(' }":                             {Line: 13, Text: "missing closing"},
		"name = 'x'\ntitle_first = true\nidle_title = '\\d'\n" + hooks:               {Line: 10, Text: "idle_title"},
		"name = '../x'\n" + hooks:                                                    {Line: 8, Text: "names a program"},
		"name = 'generic'\n" + hooks:                                                 {Line: 8, Text: "names a program"},
		"name = 'claude'\n" + hooks:                                                  {Line: 7, Text: "another name"},
		"name = 'good'\n" + hooks:                                                    {Line: 7, Text: "another name"},
		"name = 'x'\ndialog = 'round'\n" + hooks:                                     {Line: 7, Text: "boxed"},
		"name = 'x'\ncode = 'none'\n" + hooks:                                        {Line: 7, Text: "code must be"},
	} {
		registry, problems := configured(good + table)
		if len(problems) != 1 || problems[0].Line != want.Line || !strings.Contains(problems[0].Text, want.Text) || len(registry) != len(shipped)+1 {
			t.Errorf("%s\ngives %d agents and %v, want %v", table, len(registry), problems, want)
		}
	}
}

func TestATableWithAShippedNameKeepsOnlyAnAgentThatHasHooks(t *testing.T) {
	for name, kept := range map[string]bool{"claude": true, "ringko": false} {
		registry, _ := configured("[[agent]]\nname = '" + name + "'\nprocess = 'mine'\nidle_title = 'x'")
		agent := registry.Find(name)
		if len(registry) != len(shipped) || !agent.Runs(process("mine")) || agent.Runs(process(name)) != kept || agent.Hookable() != kept {
			t.Errorf("%s: %d agents, and %+v", name, len(registry), agent)
		}
	}
}

func TestOnlyAnAgentWithNothingButHooksReportsAsAHook(t *testing.T) {
	const hooks = "[agent.hooks]\nfile = 'x'\nevent = [{ name = 'Stop', state = 'idle' }]\n"
	registry, _ := configured("[[agent]]\nname = 'a'\n" + hooks + "[[agent]]\nname = 'b'\nidle_title = 'x'\n" + hooks)
	for i, agent := range []core.Agent{adapters.Generic(), registry[0], registry[1]} {
		report, _ := agent.Hook(core.Call{Payload: `{"hook_event_name":"Stop"}`})
		if want := []core.Reporter{core.FromHook, core.FromHook, core.FromAgent}[i]; report.Reporter != want {
			t.Errorf("%s reports as %q, want %q", agent.Name, report.Reporter, want)
		}
	}
}
