package config

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Sound is the [sound] table.
type Sound struct {
	Enabled bool    `toml:"enabled"`
	Volume  float64 `toml:"volume"`
	Blocked string  `toml:"blocked"`
	Failed  string  `toml:"failed"`
	Idle    string  `toml:"idle"`
	Player  Words   `toml:"player"`
}

func defaultSound() Sound { return Sound{Enabled: true, Volume: 1} }

// Alerts is the [alerts] table.
type Alerts struct {
	Desktop bool `toml:"desktop"`
	// Terminal is nil unless the user has chosen: it then depends on where the clients are.
	Terminal    *bool      `toml:"terminal"`
	NtfyURL     string     `toml:"ntfy_url"`
	NtfyToken   string     `toml:"ntfy_token"`
	WebhookURL  string     `toml:"webhook_url"`
	Command     []string   `toml:"command"`
	NtfyWhen    string     `toml:"ntfy_when"`
	WebhookWhen string     `toml:"webhook_when"`
	AwayAfter   Duration   `toml:"away_after"`
	SendRequest bool       `toml:"send_request"`
	SendAnswer  bool       `toml:"send_answer"`
	Message     bool       `toml:"message"`
	Cooldown    Duration   `toml:"cooldown"`
	MinTurn     Duration   `toml:"min_turn"`
	RemindAfter []Duration `toml:"remind_after"`
	// StalledAfter is 0 for never.
	StalledAfter Duration `toml:"stalled_after"`

	// NtfyDailyLimit is 0 unless the user has chosen: it then depends on the server.
	NtfyDailyLimit int `toml:"ntfy_daily_limit"`
	// NtfyReplyURL is the topic to which the buttons post.
	NtfyReplyURL string `toml:"ntfy_reply_url"`

	TelegramToken string `toml:"telegram_token"`
	TelegramChat  int64  `toml:"telegram_chat"`
	// TelegramURL is empty for Telegram's own server.
	TelegramURL  string `toml:"telegram_url"`
	TelegramWhen string `toml:"telegram_when"`
}

func defaultAlerts() Alerts {
	return Alerts{
		Cooldown: Duration(5 * time.Second), AwayAfter: Duration(2 * time.Minute), StalledAfter: Duration(20 * time.Minute),
		NtfyWhen: "always", WebhookWhen: "always", TelegramWhen: "always", Message: true,
	}
}

// HasNtfyButtons reports whether a dialog's alert on ntfy has buttons.
func (a Alerts) HasNtfyButtons() bool {
	return a.NtfyURL != "" && a.NtfyReplyURL != "" && a.SendRequest
}

// HasTelegram reports whether a bot is paired with a chat.
func (a Alerts) HasTelegram() bool { return a.TelegramToken != "" && a.TelegramChat != 0 }

// RemoteWhens returns the setting "when" of each remote channel that is on.
func (a Alerts) RemoteWhens() []string {
	var whens []string
	if a.NtfyURL != "" {
		whens = append(whens, a.NtfyWhen)
	}
	if a.WebhookURL != "" {
		whens = append(whens, a.WebhookWhen)
	}
	if a.HasTelegram() {
		whens = append(whens, a.TelegramWhen)
	}
	return whens
}

// Duration is a length of time that is written with its unit, such as "30s".
type Duration time.Duration

// UnmarshalText refuses a negative length.
func (d *Duration) UnmarshalText(text []byte) error {
	length, err := ParseDuration(string(text))
	if err != nil {
		return err
	}
	*d = Duration(length)
	return nil
}

// MarshalText is String.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// String writes the length as a person would: "2m", and not "2m0s".
func (d Duration) String() string {
	text := strings.Replace(d.Length().String(), "m0s", "m", 1)
	return strings.Replace(text, "h0m", "h", 1)
}

// Length returns the Duration's value.
func (d Duration) Length() time.Duration { return time.Duration(d) }

// Words is a program and its arguments: a list, or one string to be split at its spaces.
type Words []string

// UnmarshalText reads the string form.
func (w *Words) UnmarshalText(text []byte) error {
	*w = strings.Fields(string(text))
	return nil
}

// checkAlerts returns what is wrong with the values under [sound], [alerts] and [auto].
// No fault repeats a value, since a URL or a token is a secret.
func (c *Config) checkAlerts() []fieldError {
	const (
		address = "be an address that starts with https:// or http://"
		when    = `be "always" or "away"`
		program = "start with the name of a program"
	)
	var faults []fieldError
	check := func(ok bool, key, rule string) {
		if !ok {
			faults = append(faults, fieldError{key: key, text: fmt.Sprintf("%s must %s", key, rule)})
		}
	}
	sound, alerts := c.Sound, c.Alerts
	check(sound.Volume >= 0 && sound.Volume <= 1, "sound.volume", "be a number from 0 to 1, such as 0.5")
	check(slices.Index(sound.Player, "") != 0, "sound.player", program)
	check(slices.Index(alerts.Command, "") != 0, "alerts.command", program)
	check(emptyOrWeb(alerts.NtfyURL), "alerts.ntfy_url", address)
	check(oneWord(alerts.NtfyToken), "alerts.ntfy_token", "be one word, with no space or line break")
	check(alerts.NtfyDailyLimit >= 0, "alerts.ntfy_daily_limit", "be 0 or more")
	check(emptyOrWeb(alerts.NtfyReplyURL), "alerts.ntfy_reply_url", address)
	check(alerts.NtfyReplyURL == "" || alerts.NtfyReplyURL != alerts.NtfyURL, "alerts.ntfy_reply_url", "be another topic than ntfy_url")
	check(oneWord(alerts.TelegramToken) && !strings.ContainsAny(alerts.TelegramToken, "/?#%"), "alerts.telegram_token", "be the token alone, as BotFather gives it")
	check(alerts.TelegramChat >= 0, "alerts.telegram_chat", "be the id of a private chat, and not of a group")
	check(emptyOrWeb(alerts.TelegramURL), "alerts.telegram_url", address)
	check(alerts.TelegramWhen == "always" || alerts.TelegramWhen == "away", "alerts.telegram_when", when)
	check(emptyOrWeb(alerts.WebhookURL), "alerts.webhook_url", address)
	check(alerts.NtfyWhen == "always" || alerts.NtfyWhen == "away", "alerts.ntfy_when", when)
	check(alerts.WebhookWhen == "always" || alerts.WebhookWhen == "away", "alerts.webhook_when", when)
	check(rising(alerts.RemindAfter), "alerts.remind_after", `list times that each are longer than the last, such as ["30s", "2m"]`)
	check(c.Auto.After.Length() >= time.Second, "auto.after", `be a length of time of a second or more, such as "10m"`)
	check(c.Auto.MaxTurns >= 1, "auto.max_turns", "be 1 or more")
	check(c.Auto.CompactAbove >= 0 && c.Auto.CompactAbove <= 100, "auto.compact_above", "be a percentage from 0 to 100")
	return faults
}

// emptyOrWeb does without net/url, because every report links this package.
func emptyOrWeb(address string) bool {
	scheme, rest, _ := strings.Cut(address, "://")
	return address == "" || (scheme == "https" || scheme == "http") && rest != "" && rest[0] != '/' && oneWord(rest)
}

func oneWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f })
}

func rising(durations []Duration) bool {
	var last time.Duration
	for _, duration := range durations {
		if duration.Length() <= last {
			return false
		}
		last = duration.Length()
	}
	return true
}
