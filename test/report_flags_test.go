package test

import (
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func TestAReportsFlagsMayStandAnywhere(t *testing.T) {
	r := newRig(t)
	for want, args := range map[string][]string{
		"failed||":             {"idle", "--outcome", "failed"},
		"limited||No credit":   {"idle", "No credit", "--outcome=limited"},
		"failed|job|No key":    {"--agent", "job", "idle", "-outcome", "failed", "No key"},
		"||--outcome failed":   {"blocked", "--", "--outcome", "failed"},
		"||--quiet":            {"--", "blocked", "--quiet"},
		"||--force":            {"blocked", "--force"},
		"|job|--quiet is gone": {"blocked", "--quiet is gone", "--agent", "job"},
		"||- first, rm -rf":    {"blocked", "-", "first,", "rm", "-rf"},
	} {
		pane := r.window()
		r.report(pane, "working")
		r.report(append([]string{pane}, args...)...)
		r.want(pane, "#{@agent_outcome}|#{@agent_name}|#{@agent_msg}", want)
	}
}

func TestAMistypedFlagIsNoMessage(t *testing.T) {
	r := newRig(t)
	for _, rest := range []string{"--outcom failed", "--outcome", "Done --quite", "--pid none"} {
		got := r.run("agent-report", strings.Fields("%0 idle "+rest)...)
		if got.code != 1 || !strings.Contains(got.stderr, "put -- before") {
			t.Errorf("%s: %+v, want exit 1 and advice", rest, got)
		}
	}
	r.wantState("%0", "")
}

func TestAReportNamesEveryOutcome(t *testing.T) {
	r := newRig(t)
	help := r.ok("agent-report", "--help")
	refusal := r.run("agent-report", "%0", "idle", "--outcome", "fine").stderr
	for _, outcome := range core.Outcomes {
		mentions(t, help, string(outcome))
		mentions(t, refusal, string(outcome))
	}
}
