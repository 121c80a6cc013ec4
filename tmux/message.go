package tmux

import "strconv"

// Messenger is the part of a row that decides how a server shows a message.
type Messenger struct {
	Version     string `tmux:"version"`
	DisplayTime int    `tmux:"display-time"`
}

// ShowAll returns the commands that show text to each of the clients.
func (m Messenger) ShowAll(clients []Client, text string) []Command {
	var commands []Command
	for i, client := range clients {
		if i == 0 || m.choosesClient() {
			commands = append(commands, m.Show(client.Name, text))
		}
	}
	return commands
}

// Show returns a command that shows text on a client's status line.
// Before tmux 3.6 the client's panes stand still for as long as it shows, so there it is short.
func (m Messenger) Show(client, text string) Command {
	const stockTime, readableTime = 750, 2500 // milliseconds; 0 is until a key is pressed
	command, time := Command{"display-message"}, m.DisplayTime
	if since3(m.Version, 6) && m.Version != "next-3.6" {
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
func (m Messenger) choosesClient() bool { return since3(m.Version, 3) }
