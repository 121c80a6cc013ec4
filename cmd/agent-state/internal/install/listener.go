package install

import (
	"os"

	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
)

// stopListener ends every button on a phone, and waits until the listener has left.
func (j *job) stopListener() {
	if _, err := os.Stat(offers.Folder()); err != nil || j.DryRun {
		return
	}
	listened := offers.Listening.Held()
	settings, _ := config.Read(paths.Config())
	phone.Phone{Settings: settings, Lang: lang.Choose(settings.Lang)}.Withdraw(func(offers.Offer) bool { return true })
	resume, err := offers.Pause()
	if err != nil {
		j.fail(offers.Folder(), err, "No button works any more. If agent-alert --listen still runs, end it by hand.", "")
		return
	}
	resume()
	if listened {
		j.did("stop", "stopped", "the program that listens to your phone")
	}
}
