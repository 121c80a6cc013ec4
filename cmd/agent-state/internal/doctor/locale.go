package doctor

import (
	"os"
	"regexp"
	"strings"

	"tmux-agent-state/tmux"
)

var utf8Locale = regexp.MustCompile(`(?i)utf-?8`)

// checkLocale asks the attached clients, since each decides for itself. With none, it judges ours as tmux would.
func (r *Report) checkLocale() {
	const harm = `, so tmux draws "_" in place of a mark`
	const fix = "set LANG to a UTF-8 locale from `locale -a`, unset LC_ALL and LC_CTYPE, and attach again; or attach with tmux -u"
	clients := askTmux(tmux.Command{"list-clients", "-F", "#{?client_control_mode,,#{client_utf8} #{client_tty}}"})
	for client := range strings.SplitSeq(clients, "\n") {
		if tty, lacks := strings.CutPrefix(client, "0 "); lacks {
			r.warn("locale", "the client on "+tty+" has no UTF-8 locale"+harm, fix)
			return
		}
	}
	locale := "LANG is not set"
	for _, name := range []string{"LANG", "LC_CTYPE", "LC_ALL"} { // the last wins
		if value := os.Getenv(name); value != "" {
			locale = name + "=" + value
		}
	}
	if clients != "" || utf8Locale.MatchString(locale) {
		r.ok("locale", "UTF-8")
	} else {
		r.warn("locale", "there is no UTF-8 locale ("+locale+")"+harm, fix)
	}
}
