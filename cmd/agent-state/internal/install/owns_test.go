package install

import (
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func TestACommandIsOursOnlyIfItDoesNothingElse(t *testing.T) {
	owns := ownsHook(core.Agent{Name: "claude"})
	const hook = "/agent-state/bin/agent-hook-claude"
	for command, want := range map[string]bool{
		hookCommand(`/it's $a "b" ` + "`c`" + hook):   true,
		`test ! -x "$HOME/HOOK" || exec "$HOME/HOOK"`: true,
		`[ -x ~/HOOK ] && ~/HOOK 2>/dev/null; exit 0`: true,
		`'/a b/HOOK'`: true,
		`${XDG_DATA_HOME:-$HOME/.local/share}/HOOK`: true,
		``:                false,
		`true`:            false,
		`/HOOK-mine`:      false,
		`/HOOK --flag`:    false,
		`/HOOK; say done`: false,
		`mine|/HOOK`:      false,
		`mine&&/HOOK`:     false,
		`/HOOK &`:         false,
		`/HOOK >>log`:     false,
		`/HOOK # mine`:    false,
		`A=/HOOK /HOOK`:   false,
		`"$(mine)/HOOK"`:  false,
		`"/HOOK`:          false,
	} {
		command = strings.ReplaceAll(command, "/HOOK", hook)
		if got := owns(command); got != want {
			t.Errorf("%s: got %v", command, got)
		}
	}
}
