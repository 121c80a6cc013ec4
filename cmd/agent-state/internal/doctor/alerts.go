package doctor

import (
	"cmp"
	"slices"

	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
)

// Phones has a line for each service that is set up.
func Phones(alerts config.Alerts) (lines []string) {
	buttons := map[bool]string{true: "with buttons", false: "without buttons"}
	if alerts.NtfyURL != "" {
		lines = append(lines, "Alerts go to ntfy, "+buttons[alerts.HasNtfyButtons()])
	}
	if alerts.HasTelegram() {
		lines = append(lines, "Alerts go to Telegram, "+buttons[alerts.SendRequest])
	}
	return lines
}

// checkPhone finds the settings that do nothing for lack of another.
func (r *Report) checkPhone(alerts config.Alerts) {
	for _, line := range Phones(alerts) {
		r.ok("phone", line)
	}
	for _, rule := range []struct {
		lacking             bool
		key, needs, service string
	}{
		{alerts.NtfyReplyURL != "" && alerts.NtfyURL == "", "ntfy_reply_url", "ntfy_url", offers.Ntfy},
		{alerts.NtfyReplyURL != "" && !alerts.SendRequest, "ntfy_reply_url", "send_request", offers.Ntfy},
		{alerts.NtfyToken != "" && alerts.NtfyURL == "", "ntfy_token", "ntfy_url", offers.Ntfy},
		{alerts.TelegramToken != "" && alerts.TelegramChat == 0, "telegram_token", "telegram_chat", offers.Telegram},
		{alerts.TelegramChat != 0 && alerts.TelegramToken == "", "telegram_chat", "telegram_token", offers.Telegram},
	} {
		if rule.lacking {
			r.warn("phone", "alerts."+rule.key+" has no effect without alerts."+rule.needs,
				"agent-state phone "+rule.service+", or: agent-state config unset alerts."+rule.key)
		}
	}
}

// checkChannels names those that failed when they were last used. It asks no service itself.
func (r *Report) checkChannels(alerts config.Alerts) {
	const fix = "check the network and that channel's settings, and run: agent-state alert test"
	off := map[string]bool{
		offers.Ntfy: alerts.NtfyURL == "", "quota": alerts.NtfyURL == "", offers.Telegram: !alerts.HasTelegram(),
		"webhook": alerts.WebhookURL == "", "command": len(alerts.Command) == 0, "desktop": !alerts.Desktop,
	}
	troubles, _ := display.Troubles(askTmux(display.QueryTroubles()) + "\n")
	for _, trouble := range slices.DeleteFunc(troubles, func(trouble display.Trouble) bool { return off[trouble.Subject] }) {
		if trouble.Subject == "quota" {
			r.warn("alerts", "ntfy's quota is running out, so finishes are not sent", "wait, or raise alerts.ntfy_daily_limit if your server takes more")
		} else {
			r.warn("alerts", cmp.Or(trouble.Text, "the last alert by "+trouble.Subject+" failed"), fix)
		}
	}
	for _, name := range []string{offers.Ntfy, offers.Telegram} {
		if trouble := offers.Trouble.Get(name); trouble != "" && !off[name] {
			r.warn("phone", name+" could not be reached for answers when that was last tried: "+trouble,
				"check the network and the server; it is tried again whenever something can be answered")
		}
	}
}
