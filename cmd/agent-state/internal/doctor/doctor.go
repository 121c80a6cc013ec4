// Package doctor finds out why a mark does not show, or why it shows what it does. It changes nothing.
package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// Status is how a check came out.
type Status string

// Only a failure makes the exit status non-zero.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Check is one finding. All but an OK one have a fix.
type Check struct {
	// Name is what was checked.
	Name string `json:"name"`
	// Status is "ok", "warn" or "fail".
	Status Status `json:"status"`
	// Detail is what was found.
	Detail string `json:"detail"`
	// Fix is what to do. The field is absent if the status is "ok".
	Fix string `json:"fix,omitempty"`
}

// Report is all that doctor found.
type Report struct {
	// OK is false if a check failed.
	OK bool `json:"ok"`
	// Checks are the findings.
	Checks []Check `json:"checks"`
	// Agents are the agents, and how far each has come on the way to reporting.
	Agents []Agent `json:"agents"`
}

// Examine runs every check.
func Examine() Report {
	var r Report
	settings, problems := config.Read(paths.Config())
	all := adapters.Load(settings)
	agents := all.Hookable()
	r.checkPrograms()
	r.checkTmux()
	r.checkRemote(settings)
	r.checkLocale()
	r.checkAgents(all, settings.Discover)
	r.checkOldVersion(agents)
	r.checkConfig(allProblems(settings, problems))
	r.checkSecrets()
	r.checkSound(settings.Sound)
	r.checkPhone(settings.Alerts)
	r.checkChannels(settings.Alerts)
	r.checkState()
	r.checkLog()
	r.OK = !slices.ContainsFunc(r.Checks, func(check Check) bool { return check.Status == Fail })
	return r
}

func (r *Report) ok(name, detail string)        { r.add(Check{name, OK, detail, ""}) }
func (r *Report) warn(name, detail, fix string) { r.add(Check{name, Warn, detail, fix}) }
func (r *Report) fail(name, detail, fix string) { r.add(Check{name, Fail, detail, fix}) }

func (r *Report) add(check Check) { r.Checks = append(r.Checks, check) }

// askTmux returns what a command prints, or "" if the server does not answer: checkTmux reports that.
func askTmux(command tmux.Command) string {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	server, _ := store.Current()
	printed, _ := server.Run(ctx, command)
	return strings.TrimSpace(printed)
}

func ago(t time.Time) string { return format.Span(time.Since(t)) + " ago" }
