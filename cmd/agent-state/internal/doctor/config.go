package doctor

import (
	"errors"
	"os"
	"slices"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
)

// ConfigFaults takes what config.Read returns, and has a line for each thing that is wrong.
func ConfigFaults(settings config.Config, problems []config.Problem) error {
	return asError(allProblems(settings, problems))
}

// allProblems adds those that package config cannot find, since it knows no agent and no language.
func allProblems(settings config.Config, problems []config.Problem) []config.Problem {
	problems = slices.Concat(problems, adapters.Check(settings))
	if _, err := lang.Named(settings.Lang); err != nil {
		problems = append(problems, config.Problem{Text: err.Error()})
	}
	return problems
}

func asError(problems []config.Problem) error {
	var faults []error
	for _, problem := range problems {
		faults = append(faults, errors.New(core.StripControls(problem.In(paths.Config()))))
	}
	return errors.Join(faults...)
}

func (r *Report) checkConfig(problems []config.Problem) {
	for _, problem := range problems {
		r.fail("config", problem.In(paths.Config()), "mend that line; `agent-state config set --help` lists the keys")
	}
	if _, err := os.Stat(paths.Config()); os.IsNotExist(err) {
		r.ok("config", "the defaults, since there is no "+paths.Config())
	} else if len(problems) == 0 {
		r.ok("config", paths.Config())
	}
}
