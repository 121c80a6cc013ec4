// Package channel holds the ways of reaching the person, one a file.
package channel

import (
	"context"
	"errors"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/core/act/program"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/tmux"
)

const deadline = 10 * time.Second

// Delivery is an alert, and all that the channels need to send it.
type Delivery struct {
	alert.Job
	Settings config.Config
	Server   tmux.Server
	// stay, if set, must run serve in the background, with a context that ends when a click no longer matters.
	stay func(serve func(context.Context))

	env program.Env
	// agents is called only to read a dialog, which a test has none of.
	agents func() core.Registry
}

// outcome is what came of one channel. How says by what means it got through, and is empty if it did not.
// A channel that had to make do has both a How and an Err.
type outcome struct {
	Channel string
	How     string
	Err     error
}

type channel struct {
	name string
	send func(context.Context) (how string, err error)
}

// send uses every channel that is on, side by side and each with a deadline.
// It hands each result to done as that comes, one at a time, and returns them all.
func (d *Delivery) send(done func(outcome)) (all []outcome) {
	d.env = d.environment()
	channels, results := d.channels(), make(chan outcome)
	for _, channel := range channels {
		go func() { results <- channel.run() }()
	}
	for range channels {
		result := <-results
		done(result)
		all = append(all, result)
	}
	return all
}

// run leaves behind a channel that is stuck where no context reaches, such as in a file on a dead network drive.
func (c channel) run() outcome {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	result := make(chan outcome, 1)
	go func() {
		how, err := c.send(ctx)
		result <- outcome{c.name, how, err}
	}()
	select {
	case result := <-result:
		return result
	case <-time.After(deadline + 3*time.Second):
		return outcome{Channel: c.name, Err: errors.New("it is stuck, and was given up")}
	}
}

func (d *Delivery) channels() []channel {
	sound, alerts := d.Settings.Sound, d.Settings.Alerts
	audible := sound.Enabled && sound.Volume > 0 && d.Kind.Sounds() && !d.speaker().Off(d.Event())
	// A player of the user's own may well reach them over ssh.
	farAway := len(d.Clients) > 0 && !slices.ContainsFunc(d.Clients, isLocal) && len(sound.Player) == 0
	terminal := audible && farAway
	if alerts.Terminal != nil {
		terminal = *alerts.Terminal
	}
	var channels []channel
	add := func(on bool, name string, send func(context.Context) (string, error)) {
		if on && (d.To.Local() || isRemote(name)) {
			channels = append(channels, channel{name, send})
		}
	}
	add(!d.Relayed && audible && (!terminal || !farAway), "sound", func(ctx context.Context) (string, error) { return d.sound(ctx, !terminal) })
	add(!d.Relayed && terminal, "terminal", d.terminal)
	add(!d.Relayed && alerts.Desktop, "desktop", d.desktop)
	add(alerts.NtfyURL != "" && d.To.Reaches(alerts.NtfyWhen), offers.Ntfy, d.phone(offers.Ntfy))
	add(alerts.HasTelegram() && d.To.Reaches(alerts.TelegramWhen), offers.Telegram, d.phone(offers.Telegram))
	add(alerts.WebhookURL != "" && d.To.Reaches(alerts.WebhookWhen), "webhook", d.webhook)
	add(len(alerts.Command) > 0, "command", d.command)
	return channels
}

func (d *Delivery) phone(service string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		return phone.Phone{Settings: d.Settings, Lang: d.Lang, Agents: d.agents}.Send(ctx, service, d.Server, d.Alert)
	}
}

// isRemote reports whether a channel leads off the machine.
func isRemote(channel string) bool {
	return channel == offers.Ntfy || channel == offers.Telegram || channel == "webhook"
}

// errNoClient is the result of a channel that needs a terminal when none is attached. That is nobody's fault.
var errNoClient = errors.New("no client is attached")
