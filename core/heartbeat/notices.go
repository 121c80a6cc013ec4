package heartbeat

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/tmux"
)

// noticeDelay lets the message be read that came with a notice's cause: the alert's, or that of the lost agents.
const noticeDelay = 2 * time.Second

// notices tells the person of mistakes in the config and of channels that fail: each once, and one at a time.
type notices struct {
	// showAt is when the next may be shown. It is zero while none waits, or nobody is there to read it.
	showAt time.Time
	// troubles are the subjects of those that tmux held at the last read.
	troubles []string
	// langError is what is wrong with lang. It is kept because finding out parses a translation.
	lang      string
	langError error
}

type notice struct {
	text string
	// told is the line that keeps it from being shown again.
	told []tmux.Command
}

// decide returns the lines to run now, and when to decide again if a notice still waits.
func (n *notices) decide(snapshot store.Snapshot, settings config.Config, now time.Time) ([][]tmux.Command, time.Duration) {
	waiting, lines := n.collect(snapshot, settings)
	if len(waiting) == 0 || !slices.ContainsFunc(snapshot.Clients, hasFocus) {
		n.showAt = time.Time{}
		return lines, 0
	}
	if n.showAt.IsZero() {
		n.showAt = now.Add(noticeDelay)
	}
	if now.Before(n.showAt) {
		return lines, n.showAt.Sub(now)
	}
	lines = append(lines, waiting[0].told)
	for _, show := range snapshot.Notice(snapshot.Clients, "agent-state: "+waiting[0].text) {
		lines = append(lines, []tmux.Command{show})
	}
	if len(waiting) == 1 {
		n.showAt = time.Time{}
		return lines, 0
	}
	n.showAt = now.Add(tmux.NoticeTime)
	return lines, tmux.NoticeTime
}

// collect returns the notices that have not been shown, and the line that forgets a config's mistakes once they are gone.
func (n *notices) collect(snapshot store.Snapshot, settings config.Config) (waiting []notice, lines [][]tmux.Command) {
	troubles, configTold := display.Troubles(snapshot.Printed)
	text, digest := configNotice(n.problems(settings))
	told := []tmux.Command{tmux.SetGlobal(display.ConfigToldOption, digest)}
	switch digest {
	case configTold:
	case "":
		lines = append(lines, told)
	default:
		waiting = append(waiting, notice{text, told})
	}
	n.troubles = nil
	for _, trouble := range troubles {
		n.troubles = append(n.troubles, trouble.Subject)
		if trouble.Text != "" && len(snapshot.Panes) > 0 {
			waiting = append(waiting, notice{trouble.Text, trouble.Told(snapshot.Panes[0].ID)})
		}
	}
	return waiting, lines
}

func (n *notices) problems(settings config.Config) []config.Problem {
	if settings.Lang != n.lang {
		n.lang = settings.Lang
		_, n.langError = lang.Named(n.lang)
	}
	if n.langError == nil {
		return settings.Problems()
	}
	return append(slices.Clip(settings.Problems()), config.Problem{Text: n.langError.Error()})
}

// configNotice returns a line about the first mistake, and a digest of them all. Both are empty if there is none.
func configNotice(problems []config.Problem) (text, digest string) {
	if len(problems) == 0 {
		return "", ""
	}
	first := problems[0]
	first.File = filepath.Base(cmp.Or(first.File, "config.toml")) // a status line has no room for the folder
	text = core.SanitizeLine(first.In(""))
	if len(problems) > 1 {
		text += fmt.Sprintf(" (agent-state doctor names %d more)", len(problems)-1)
	}
	return text, fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, problems)))
}

func hasFocus(client tmux.Client) bool { return strings.Contains(client.Flags, "focused") }
