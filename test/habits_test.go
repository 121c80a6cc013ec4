package test

import (
	"strings"
	"testing"
	"time"
)

func TestConfigGetsUnsetsAndEdits(t *testing.T) {
	const path, own = ".config/agent-state/config.toml", "\ufeffhistory = false # mine\r\n[alerts]\r\n\tcooldown = '9s'\r\n"
	r := bareRig(t)
	get := func(key string) string { return strings.TrimSpace(r.ok("agent-state", "config", "get", key)) }
	r.configure(own)
	r.ok("agent-state", "config", "set", "alerts.remind_after", "30s")
	if got := get("alerts.remind_after") + get("alerts.cooldown") + get("sound.enabled"); got != `["30s"]9strue` {
		t.Errorf("config get gives %s", got)
	}
	r.ok("agent-state", "config", "unset", "alerts.remind_after")
	r.wantFile(path, own)
	r.ok("agent-state", "config", "unset", "history")
	r.wantFile(path, strings.Replace(own, "history = false ", "", 1))
	mentions(t, r.refused("config", "get", "nothing"), "unknown key")
	mentions(t, r.refused("config", "get", "alerts.telegram_token"), "is a secret")

	fresh := anotherRig(t)
	fresh.script("editor", `echo "$1" >>"$2"`)
	fresh.setenv("EDITOR=editor after=1")
	mentions(t, fresh.refused("config", "edit"), "config.toml:", "auto.after")
	fresh.wantFile(path, fresh.runWith("", "agent-state", "config", "sample").stdout+"after=1\n")
}

func TestMuteQuietAndCompletionsFitHabits(t *testing.T) {
	r := newRig(t)
	pane, odd := r.window("-n", "api"), r.window("-n", "$(x) y")
	r.report(pane, "working")
	r.report(odd, "working")
	for _, step := range [][2]string{{"on", "1"}, {"on", "1"}, {"off", ""}, {"off", ""}} {
		r.ok("agent-state", "mute", "api", step[0])
		r.want(pane, "#{@agent_muted}", step[1])
	}
	for _, ahead := range []time.Duration{time.Hour, -time.Hour} {
		clock := time.Now().Add(ahead).Format("15:04")
		mentions(t, r.ok("agent-state", "quiet", clock), "until "+clock+".")
	}
	offers := r.ok("agent-state", "__complete", "send", "")
	mentions(t, offers, "api\t", odd+"\t")
	omits(t, offers, "$(x)")
	mentions(t, r.ok("agent-state", "__complete", "list", "--format", ""), "oneline\njson\nwaybar\n")
	mentions(t, r.ok("agent-state", "__complete", "auto", "api", ""), "on\noff\n")
}
