// Package rules makes adapters of [[agent]] tables: the user's, and those that we ship.
package rules

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/config"
)

//go:embed shipped.toml
var shipped []byte

const (
	// redrawDelay outlasts the blank moment in which a program redraws its screen.
	redrawDelay = 150 * time.Millisecond
	// promptDelay tells a prompt from a line of a streaming answer that begins like one.
	promptDelay = 500 * time.Millisecond
)

// Agents returns an adapter for each rule, which config has checked, and for each shipped rule that none replaces.
func Agents(own []config.Rule) []core.Agent {
	defaults, _ := config.Parse(shipped)
	var agents []core.Agent
	for i, rule := range slices.Concat(own, defaults.Agents) {
		if i < len(own) || !slices.ContainsFunc(own, func(r config.Rule) bool { return r.Name == rule.Name }) {
			agents = append(agents, agent(rule))
		}
	}
	return agents
}

func agent(rule config.Rule) core.Agent {
	// The pattern names a program, so that "vim ringzero.md" is no agent.
	process, except := regexp.MustCompile(`^(?:`+rule.Process+`)(?: |$)`), compile(rule.Except)
	titles := core.StatePatterns{core.Blocked: compile(rule.BlockedTitle), core.Working: compile(rule.WorkingTitle), core.Idle: compile(rule.IdleTitle)}
	screens := core.StatePatterns{core.Blocked: compile(rule.BlockedScreen), core.Working: compile(rule.WorkingScreen), core.Idle: compile(rule.IdleScreen)}
	otherwise := map[string]core.State{"": core.Idle, "idle": core.Idle, "working": core.Working, "unchanged": core.None}[rule.Otherwise]
	return core.Agent{
		Name: core.SanitizeLine(rule.Name),
		Runs: func(p core.Process) bool {
			command := strings.Join(p.Command(), " ")
			return process.MatchString(command) && (except == nil || !except.MatchString(command))
		},
		Watch: func(core.Process, core.Getenv) func(core.View) core.Evidence {
			var redrawing, resting core.Debounce
			var previous core.Screen
			return func(view core.View) core.Evidence {
				screen := view.Screen()
				state := max(titles.Read(screen.Title), screens.Read(core.LastLines(screen.Unwrapped, len(screen.Unwrapped))))
				unsure := state == core.None && otherwise != view.Pane.State
				if screen != previous {
					resting, previous = core.Debounce{}, screen
				}
				prompted := state == core.Idle && otherwise == core.Working && view.Pane.State == core.Working
				settling := redrawing.Pending(unsure, redrawDelay, view.Now) || resting.Pending(prompted, promptDelay, view.Now)
				if state == core.None {
					state = otherwise
				}
				return core.Evidence{Claim: core.Claim{State: state}, Cause: core.ByScreen, Settling: settling}
			}
		},
	}
}

func compile(pattern string) *regexp.Regexp {
	if pattern == "" {
		return nil
	}
	return regexp.MustCompile("(?m)" + pattern)
}
