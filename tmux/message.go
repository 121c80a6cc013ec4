package tmux

import "strconv"

// messenger is what decides how a server shows a message.
type messenger struct{ version, displayTime string }

// message returns a command that shows text on a client's status line.
// Before tmux 3.6 the client's panes stand still for as long as it shows, so there it is short.
func (m messenger) message(client, text string) Command {
	const stockTime, readableTime = 750, 2500 // milliseconds; 0 is until a key is pressed
	command, time := Command{"display-message"}, number(m.displayTime)
	if atLeast(m.version, 3, 6) && m.version != "next-3.6" {
		if command = append(command, "-C"); time == stockTime {
			time = readableTime
		}
	} else if time == 0 || time > stockTime {
		time = stockTime
	}
	if client != "" && m.choosesClient() {
		command = append(command, "-c", client)
	}
	return append(command, "-d", strconv.Itoa(time), "--", plainMessage(text))
}

// choosesClient is false for tmux 3.2, whose -c takes no client, so that the one last used must do.
func (m messenger) choosesClient() bool { return atLeast(m.version, 3, 3) }
