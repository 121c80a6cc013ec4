package test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestRestoreKeepsABanAndLeavesOutABypass(t *testing.T) {
	t.Parallel()
	const launch = "--dangerously-skip-permissions --disallowedTools Bash Edit --strict-mcp-config"
	const safe = "--permission-mode default --disallowedTools Bash Edit --strict-mcp-config"
	for name, c := range map[string]struct{ flag, mode, started, said string }{
		"by default":       {"--", "bypassPermissions", safe, "lifts permission checks"},
		"when asked":       {"--keep-permissions", "bypassPermissions", launch, "Reopened"},
		"not in plan mode": {"--keep-permissions", "plan", safe + " --permission-mode plan", "taken those permissions back"},
	} {
		t.Run(name, func(t *testing.T) {
			r := keptRig(t)
			claude := r.talkIn(r.window(), "", firstID, strings.Fields(launch)...)
			r.write(".claude/projects/p/"+firstID+".jsonl", `{"type":"permission-mode","permissionMode":"`+c.mode+`"}`+"\n")
			r.ok("agent-state", "auto", claude.pane, "on")
			wantText(t, "the files", `"auto":true`, r.kept)
			r.restart()
			mentions(t, r.ok("agent-state", "restore", c.flag), c.said, "Auto-continue was on")
			mentions(t, r.starts(), "||"+c.started+" --resume "+firstID+"\n")
			r.want("main:1", "#{@agent_name}/#{@agent_auto}", "claude/")
		})
	}
}

func TestALaunchThatCannotBeRepeatedIsHeldBack(t *testing.T) {
	t.Parallel()
	const address = "ANTHROPIC_BASE_URL"
	for name, c := range map[string]struct{ before, flags, shell, said, needs string }{
		"an unknown flag":     {flags: "--api-key secret", said: "the flag --api-key"},
		"a joined secret":     {flags: "-ksecret", said: "the flag -k…"},
		"a secret in a value": {flags: `--settings '{"env":{"A":"secret"}}'`, said: "the flag --settings"},
		"after a long prompt": {flags: "$(printf %9000s x | tr ' ' x) --new", said: "the flag --new"},
		"a lost provider":     {before: address + "=secret", said: address + " was set"},
		"another provider":    {before: address + "=secret", shell: address + "=other", said: address + " has another value"},
		"a new provider":      {shell: address + "=other", said: address + " was not set"},
		"a launcher":          {before: "vault", said: "the launcher vault"},
		"no network":          {before: "unshare -rn", needs: "unshare -rn true", said: "its own net namespace"},
		"no new privileges":   {before: "setpriv --nnp", needs: "! grep -q 'NoNewPrivs:.1' /proc/self/status && setpriv --nnp true", said: "new privileges"},
	} {
		t.Run(name, func(t *testing.T) {
			if exec.Command("sh", "-c", c.needs).Run() != nil {
				t.Skip("this does not work here: ", c.needs)
			}
			r := keptRig(t)
			r.script("vault", `"$@"; exit`)
			r.talkIn(r.window(), c.before, firstID, c.flags)
			omits(t, r.kept(), "secret")
			r.restart("set -g default-command " + quote("exec env "+c.shell+" /bin/sh"))
			omits(t, r.restoreFails("Held back", c.said, "--resume "+firstID), "secret")
			eventually(t, "the panes", "main:0.0", r.panes)
			eventually(t, "the ended agents", "home lost", r.endedAgents)
		})
	}
}

func TestAProviderThatTheShellSetsDoesNotHoldAnAgentBack(t *testing.T) {
	r := keptRig(t)
	r.talkIn(r.window(), "ANTHROPIC_API_KEY=secret nice", firstID, "--model", "opus")
	r.restart("set -g default-command 'exec env ANTHROPIC_API_KEY=secret CLAUDE_CONFIG_DIR=/other /bin/sh'")
	mentions(t, r.ok("agent-state", "restore", "--dry-run"), "unless its new shell has the same: ANTHROPIC_API_KEY")
	mentions(t, r.ok("agent-state", "restore"), "Reopened")
	mentions(t, r.starts(), "||--model opus --resume "+firstID)
}

func TestAWrapperThatLiftsPermissionChecksNeedsKeepPermissions(t *testing.T) {
	r := keptRig(t)
	claude := r.newStandIn("claude")
	wrapper := r.script("own/claude", claude.commandLine("--dangerously-skip-permissions", `"$@"; exit`))
	claude.startIn(r.window(), wrapper)
	claude.hook("UserPromptSubmit", fields{"session_id": firstID, "prompt": "Mend the parser"})
	wantText(t, "the files", firstID, r.kept)
	r.restart()
	r.restoreFails("own/claude adds --dangerously-skip-permissions")
	r.ok("rm", wrapper)
	r.restoreFails("own/claude is gone")
}

func TestAnAgentStartedOnAnUnknownConversationIsNotOpenedBlank(t *testing.T) {
	r := keptRig(t)
	r.standIn("claude", "--continue").hook("SessionStart", fields{"session_id": ""})
	wantText(t, "the files", `"agent":"claude"`, r.kept)
	r.restart()
	r.restoreFails("never gave its session's id")
}
