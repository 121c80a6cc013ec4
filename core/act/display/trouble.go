package display

import (
	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// A trouble is a fault that the person is told of once. Its option is unset while all is well, then holds the words
// that are still to be shown, and then troubleTold. It lives in tmux so that the next heartbeat does not repeat it.
const (
	troublePrefix = "@agent_trouble_"
	troubleTold   = "told"
	// ConfigToldOption holds a digest of the mistakes in config.toml that the person has been told of.
	ConfigToldOption = "@agent_trouble_config"
)

type troubleRow struct {
	Config   string `tmux:"@agent_trouble_config"`
	Ntfy     string `tmux:"@agent_trouble_ntfy"`
	Quota    string `tmux:"@agent_trouble_quota"`
	Telegram string `tmux:"@agent_trouble_telegram"`
	Webhook  string `tmux:"@agent_trouble_webhook"`
	Command  string `tmux:"@agent_trouble_command"`
	Desktop  string `tmux:"@agent_trouble_desktop"`
	Terminal string `tmux:"@agent_trouble_terminal"`
	Sound    string `tmux:"@agent_trouble_sound"`
}

// Trouble is a channel that fails, or ntfy's "quota". Text is empty once it has been shown.
type Trouble struct{ Subject, Text string }

// QueryTroubles returns the command whose answer Troubles needs. Query includes it.
func QueryTroubles() tmux.Command { return tmux.Print[troubleRow]() }

// Troubles returns those that have not ended, and the value of ConfigToldOption.
func Troubles(printed string) (troubles []Trouble, configTold string) {
	row := tmux.Row[troubleRow](printed)
	for _, trouble := range []Trouble{
		{"ntfy", row.Ntfy}, {"quota", row.Quota}, {"telegram", row.Telegram}, {"webhook", row.Webhook}, {"command", row.Command},
		{"desktop", row.Desktop}, {"terminal", row.Terminal}, {"sound", row.Sound},
	} {
		if trouble.Text == troubleTold {
			troubles = append(troubles, Trouble{Subject: trouble.Subject})
		} else if trouble.Text != "" {
			troubles = append(troubles, trouble)
		}
	}
	return troubles, row.Config
}

// BeginTrouble returns a command that leaves words for the person, unless that trouble has begun already.
func BeginTrouble(subject, text string) tmux.Command {
	return tmux.Command{"set-option", "-ogq", troublePrefix + subject, core.SanitizeLine(text)}
}

// EndTrouble returns a command after which the person would be told again.
func EndTrouble(subject string) tmux.Command { return tmux.SetGlobal(troublePrefix+subject, "") }

// Told returns a line that marks the trouble as shown, unless it has just ended. pane is any that is open.
func (t Trouble) Told(pane string) []tmux.Command {
	option := troublePrefix + t.Subject
	return []tmux.Command{tmux.Require(pane, "#{!=:#{"+option+"},}"), tmux.SetGlobal(option, troubleTold)}
}
