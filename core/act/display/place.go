package display

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

const (
	// StripOption is the user's switch.
	StripOption = "@agent_strip"
	// editsOption holds the edits of the scope that it is set in.
	editsOption = "@agent_strip_edits"
	// raisedOption says that the number of rows is ours. agents.conf unsets it when someone else sets one, even the same.
	raisedOption = "@agent_strip_raised"
	// placing is set while we write, so that the hook of agents.conf does not take our writes for a theme's.
	placing = "AGENT_STATE_PLACING"

	rowToken, sideToken = "#{E:@agent_strip_row}", "#{E:@agent_strip_side}"
	maxRows             = 5
)

// bar holds the options of the status lines that are set in one scope. Each value is a word of a config file, as tmux prints it.
type bar map[string]string

// edits holds, for each option that we have changed, the user's value and then ours. An empty one is unset.
type edits map[string][2]string

// scope is the server's options or a session's.
type scope struct {
	flag  string
	now   bar
	edits edits
}

// PlaceStrip makes room for the strip as StripOption asks, or gives that room back. Doing it twice changes nothing.
func PlaceStrip(ctx context.Context, server tmux.Server) error {
	wanted, err := server.Option(ctx, StripOption)
	if err != nil {
		return err
	}
	return placeStrip(ctx, server, wanted)
}

func placeStrip(ctx context.Context, server tmux.Server, wanted string) error {
	scopes, err := readScopes(ctx, server)
	if err != nil {
		return err
	}
	shape := shapeFor(wanted, scopes[0].theirs())
	var script strings.Builder
	for i, next := range arrange(scopes, shape) {
		script.WriteString(scopes[i].turnInto(next))
	}
	shown, _ := server.Option(ctx, shapeOption)
	if shown != shape {
		fmt.Fprintln(&script, tmux.Line(tmux.SetGlobal(shapeOption, shape), tmux.SetGlobal(entriesOption, "")))
	}
	if script.Len() > 0 {
		_, err = server.Source(ctx, "setenv -gh "+placing+" 1\n"+script.String()+"setenv -gu "+placing+"\n")
	}
	if shape != "" && shown != shape { // the heartbeat fills it
		err = errors.Join(err, stream.Send(server, stream.Call{Kind: stream.Reread}))
	}
	if shape != "" || shown != "" {
		err = errors.Join(err, bindClick(ctx, server, shape != ""))
	}
	return err
}

// readScopes returns the global scope, and then each session's.
func readScopes(ctx context.Context, server tmux.Server) ([]scope, error) {
	flags, err := scopeFlags(ctx, server)
	if err != nil {
		return nil, err
	}
	names := []string{"status", "status-format", "side-status", "side-status-format", "side-status-width", raisedOption, editsOption}
	var query []tmux.Command
	for _, flag := range flags {
		for _, name := range names {
			query = append(query, tmux.Command{"show-options", "-q", flag, name})
		}
	}
	shown, err := server.AskEach(ctx, query)
	if err != nil || len(shown) != len(query) {
		return nil, cmp.Or(err, tmux.ErrCutOff)
	}
	var scopes []scope
	for answers := range slices.Chunk(shown, len(names)) {
		now := bar{}
		for line := range strings.Lines(strings.Join(answers, "")) {
			name, word, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
			now[name] = cmp.Or(word, "''") // an empty array has no word
		}
		made := core.Unpack[edits](now[editsOption])
		delete(now, editsOption)
		scopes = append(scopes, scope{flags[len(scopes)], now, made})
	}
	return scopes, nil
}

// shapeFor leaves a side line alone that shows something of the user's.
func shapeFor(wanted string, theirs bar) string {
	switch {
	case wanted == "side" && (theirs["side-status"] == "off" || strings.Contains(theirs["side-status-format"], sideToken)):
		return sideShape
	case wanted == "side", IsOn(wanted):
		return rowShape
	}
	return ""
}

// theirs returns the bar as it would be without us. What has been set since our edits is the user's.
func (s scope) theirs() bar {
	theirs := maps.Clone(s.now)
	for name, edit := range s.edits {
		if s.now[name] == edit[1] {
			theirs.set(name, edit[0])
		} else if strings.Contains(edit[1], rowToken) { // it may have been appended to
			theirs.set(name, strings.ReplaceAll(s.now[name], rowToken, ""))
		}
	}
	if s.now[raisedOption] == "" {
		theirs.set("status", s.now["status"])
	}
	return theirs
}

// arrange returns each scope with room for a shape.
func arrange(scopes []scope, shape string) []scope {
	inherited := scopes[0].theirs()
	var next []scope
	for i, old := range scopes {
		theirs := old.theirs()
		ours := maps.Clone(theirs)
		switch {
		case shape == rowShape && cmp.Or(theirs["status"], inherited["status"]) == "off":
		case shape == sideShape && i == 0:
			ours = theirs.withSide()
		case shape == rowShape && i == 0:
			ours = theirs.withRow()
		case shape == rowShape:
			ours = theirs.withRowBelow(inherited, next[0].now)
		}
		if ours["status"] != theirs["status"] {
			ours[raisedOption] = "1"
		}
		next = append(next, scope{old.flag, ours, differences(theirs, ours)})
	}
	return next
}

// withRow adds a row after the last that shows, if tmux has one left.
func (b bar) withRow() bar {
	ours := maps.Clone(b)
	count, _ := strconv.Atoi(b["status"])
	count = max(count, 1)
	for row := range count {
		if strings.Contains(b[rowName(row)], rowToken) { // the user has chosen its place
			return ours
		}
	}
	if count < maxRows {
		ours["status"], ours[rowName(count)] = strconv.Itoa(count+1), `"`+rowToken+`"`
		delete(ours, "status-format")
	}
	return ours
}

// withRowBelow is withRow for a session, given the global bar without and with our edits. It sets only what it cannot inherit.
// tmux inherits all the rows or none.
func (b bar) withRowBelow(theirs, global bar) bar {
	whole := b.rows()
	if len(whole) == 0 {
		whole = theirs.rows()
	}
	whole["status"] = cmp.Or(b["status"], theirs["status"])
	whole = whole.withRow()
	ours := maps.Clone(b)
	if b["status"] != "" || whole["status"] != global["status"] {
		ours["status"] = whole["status"]
	}
	if len(b.rows()) > 0 || !maps.Equal(whole.rows(), global.rows()) {
		delete(ours, "status-format")
		maps.Copy(ours, whole.rows())
	}
	return ours
}

func (b bar) withSide() bar {
	const tmuxWidth, ourWidth = "14", "32"
	ours := maps.Clone(b)
	if strings.Contains(b["side-status-format"], sideToken) {
		return ours
	}
	ours["side-status"], ours["side-status-format"] = "left", `"`+sideToken+`"`
	if b["side-status-width"] == tmuxWidth {
		ours["side-status-width"] = ourWidth
	}
	return ours
}

func rowName(row int) string { return fmt.Sprintf("status-format[%d]", row) }

func (b bar) rows() bar {
	rows := maps.Clone(b)
	maps.DeleteFunc(rows, func(name, _ string) bool { return !strings.HasPrefix(name, "status-format") })
	return rows
}

func (b bar) set(name, word string) {
	b[name] = word
	if word == "" {
		delete(b, name)
	}
}

func differences(from, to bar) edits {
	found := edits{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(from)), slices.Collect(maps.Keys(to))) {
		if from[name] != to[name] {
			found[name] = [2]string{from[name], to[name]}
		}
	}
	return found
}

// turnInto returns the lines of a config file that make a scope into the next.
func (s scope) turnInto(next scope) string {
	var script strings.Builder
	set := func(name, word string) {
		if word == "" {
			fmt.Fprintf(&script, "set-option -u %s %s\n", tmux.Quote(s.flag), name)
		} else {
			fmt.Fprintf(&script, "set-option %s %s %s\n", tmux.Quote(s.flag), name, word)
		}
	}
	changes := differences(s.now, next.now)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if word := changes[name][1]; name != "status-format" || word != "" { // an empty array ends with its first row
			set(name, word)
		}
	}
	if len(s.now.rows()) > 0 && len(next.now.rows()) == 0 {
		set("status-format", "")
	}
	switch {
	case maps.Equal(s.edits, next.edits):
	case len(next.edits) == 0:
		set(editsOption, "")
	default:
		set(editsOption, core.Pack(next.edits))
	}
	return script.String()
}
