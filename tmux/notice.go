package tmux

import (
	"slices"
	"strconv"
	"time"
)

// NoticeTime is how long a notice shows, unless a key is pressed.
const NoticeTime = 5 * time.Second

// Notice is ShowAll for a text that comes only once, and so must stay for long enough to be read in every version.
func (m Messenger) Notice(clients []Client, text string) []Command {
	commands := m.ShowAll(clients, text)
	for _, command := range commands {
		command[slices.Index(command, "-d")+1] = strconv.FormatInt(NoticeTime.Milliseconds(), 10)
	}
	return commands
}
