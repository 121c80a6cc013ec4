package channel

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

const (
	bell = "\a"
	// maxSequence keeps a text within the 2,048 bytes that kitty takes in one sequence, even if each character becomes three bytes.
	maxSequence = 680
)

// terminal rings each client's bell and has its terminal raise a notification, which works through ssh.
func (d *Delivery) terminal(context.Context) (string, error) {
	var kinds []string
	reached, err := d.writeTerminals(func(client tmux.Client) string {
		kind, sequence := d.notification(client)
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
		return sequence + bell
	})
	if reached == 0 {
		return "", err
	}
	return strings.Join(kinds, ", "), err
}

// notification returns the one sequence that a client's terminal speaks: some speak two, and would show both.
func (d *Delivery) notification(client tmux.Client) (kind, sequence string) {
	const start, end = "\x1b]", "\x1b\\"
	// What the terminal says of itself is best. Variables may be left over from the terminal that it was started in.
	names, getenv := strings.ToLower(client.TermType+" "+client.Term), proc.Env(client.PID)
	if client.TermType == "" {
		names += " " + strings.ToLower(getenv("TERM_PROGRAM"))
	}
	is := func(terminals ...string) bool {
		return slices.ContainsFunc(terminals, func(name string) bool { return strings.Contains(names, name) })
	}
	// A terminal may hand the text to the desktop as it is, where a tag would be markup.
	plain := strings.NewReplacer("<", "‹", ">", "›").Replace
	title, body := plain(d.Title()), plain(d.Body(maxSequence))
	switch {
	case client.Term == "linux" || client.Term == "dumb":
		return "bell", ""
	case is("kitty"):
		part := func(keys, text string) string {
			return fmt.Sprintf("%s99;i=agent-state-%d:e=1:%s;%s%s", start, d.Panes[0].Changed, keys, base64.StdEncoding.EncodeToString([]byte(text)), end)
		}
		return "OSC 99", part("d=0", title) + part("d=1:p=body", body)
	case is("foot", "ghostty", "wezterm", "rxvt", "konsole"):
		field := strings.NewReplacer(";", ",", "\n", " | ").Replace // a semicolon would end the field
		return "OSC 777", start + "777;notify;" + field(title) + ";" + field(body) + end
	case is("vte") || client.TermType == "" && getenv("VTE_VERSION") != "": // it ignores OSC 777 with our titles
		return "bell", ""
	}
	// A number and a semicolon at the start would make OSC 9 a command, such as one that sets the progress bar.
	return "OSC 9", start + "9;" + strings.ReplaceAll(plain(d.Line(maxSequence)), ";", ",") + end
}

// writeTerminals writes past tmux, which passes on nothing from a pane that is not shown. It returns how many it reached.
func (d *Delivery) writeTerminals(text func(tmux.Client) string) (reached int, err error) {
	if len(d.Clients) == 0 {
		return 0, errNoClient
	}
	results := make(chan error)
	for _, client := range d.Clients {
		go func(text string) { results <- client.Write(text) }(text(client))
	}
	for range d.Clients {
		if failure := <-results; failure != nil {
			err = failure
		} else {
			reached++
		}
	}
	return reached, err
}
