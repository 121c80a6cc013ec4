package config

import "regexp"

// takeSafeSide is for a file with a mistake, whose lines may not have the effect that they seem to. A switch that
// records or sends the user's work is off if any line tries to turn it off, wherever that stands and however its value
// is spelt. One that is off by default also needs a line that still turns it on. Nothing is switched on here.
func (c *Config) takeSafeSide(text []byte) {
	text = regexp.MustCompile(`#.*`).ReplaceAll(text, nil)
	wanted := func(key string, byDefault bool) bool {
		lines := regexp.MustCompile(`(?im)(?:^|[\s.{,])["']?`+key+`["']?[ \t]*[=:][ \t]*(\w*)`).FindAllSubmatch(text, -1)
		for _, line := range lines {
			if string(line[1]) != "true" {
				return false
			}
		}
		return byDefault || len(lines) > 0
	}
	c.History = c.History && wanted("history", true)
	c.Transcripts = c.Transcripts && wanted("transcripts", false)
	c.Alerts.SendRequest = c.Alerts.SendRequest && wanted("send_request", false)
	c.Alerts.SendAnswer = c.Alerts.SendAnswer && wanted("send_answer", false)
}
