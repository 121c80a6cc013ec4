package doctor

import (
	"fmt"
	"regexp"

	"tmux-agent-state/cmd/agent-state/internal/dotfile"
	"tmux-agent-state/core/plumbing/paths"
)

var secret = regexp.MustCompile(`(?i)\b(ntfy_url|ntfy_reply_url|ntfy_token|webhook_url|telegram_token)["']?\s*=\s*["']+[^"'\s,}]+`)

// Secrets returns the tokens and secret addresses in the text of a config.toml, also those in a comment or beside a mistake.
func Secrets(text string) []string { return secret.FindAllString(text, -1) }

func (r *Report) checkSecrets() {
	if file, _ := dotfile.Read(paths.Config()); len(Secrets(file.Text)) > 0 && !file.Private() {
		r.warn("config", file.Path+" holds a token or a secret address, and is open to other users", fmt.Sprintf("chmod 600 %q", file.Path))
	}
}
