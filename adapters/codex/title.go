package codex

import (
	"regexp"
	"strings"
	"sync"

	"tmux-agent-state/core"
)

// The title's items are the activity, the thread's name and the directory's, by default in that order.
const (
	workingTitle = "(^| )(⠋|⠙|⠹|⠸|⠼|⠴|⠦|⠧|⠇|⠏)( |$)"
	blockedTitle = `\[ [!.] ] Action Required`
)

var titlePatterns = sync.OnceValue(func() core.StatePatterns {
	return core.StatePatterns{core.Working: regexp.MustCompile(workingTitle), core.Blocked: regexp.MustCompile(blockedTitle)}
})

// titleItems returns the thread's name, which may itself hold a bar, and the directory's.
func titleItems(title string) (thread, dir string) {
	for _, activity := range titlePatterns() {
		if at := activity.FindStringIndex(title); at != nil && at[0] == 0 {
			title = strings.TrimPrefix(title[at[1]:], " | ")
		}
	}
	if at := strings.LastIndex(title, " | "); at >= 0 {
		return title[:at], title[at+len(" | "):]
	}
	return "", title
}
