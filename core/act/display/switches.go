package display

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"tmux-agent-state/tmux"
)

// bordersShown is set while pane-border-status is on only because of us.
const bordersShown = "@agent_borders_shown"

// MarkBorders puts each pane's mark before the format of its border, and shows the borders' text if it was off; or it undoes both.
func MarkBorders(ctx context.Context, server tmux.Server, on bool) error {
	const mark = "#{E:@agent_border_mark}"
	show := func(option string) tmux.Command { return tmux.Command{"show-options", "-gqv", option} }
	shown, err := server.AskEach(ctx, []tmux.Command{show("pane-border-format"), show("pane-border-status"), show(bordersShown)})
	if err != nil {
		return err
	}
	format, status, ours := strings.TrimSuffix(shown[0], "\n"), strings.TrimSpace(shown[1]), strings.TrimSpace(shown[2]) != ""
	wanted := strings.ReplaceAll(format, mark, "")
	if on && !strings.Contains(wanted, "@agent_pane_mark") {
		wanted = mark + wanted
	}
	var edits []tmux.Command
	if wanted != format {
		edits = append(edits, tmux.SetGlobal("pane-border-format", wanted))
	}
	switch {
	case on && status == "off":
		edits = append(edits, tmux.SetGlobal("pane-border-status", "top"), tmux.SetGlobal(bordersShown, "1"))
	case !on && ours:
		edits = append(edits, tmux.SetGlobal(bordersShown, ""))
		if status == "top" {
			edits = append(edits, tmux.SetGlobal("pane-border-status", "off"))
		}
	}
	return server.ExecEach(ctx, edits)
}

// MarkTree puts the marks in each list that a key after the prefix opens with choose-tree, or takes them out.
// The key keeps its flags, its own format if it has one, and its note.
func MarkTree(ctx context.Context, server tmux.Server, on bool) error {
	const format, mark = ` -F "#{E:@agent_tree_format}"`, "#{E:@agent_tree_mark}"
	listed, err := server.AskEach(ctx, []tmux.Command{listKeys, {"list-keys", "-N", "-P", "", "-T", "prefix"}})
	if err != nil {
		return err
	}
	var edits strings.Builder
	for _, bound := range regexp.MustCompile(`(?m)^bind-key +(-r )? *-T prefix +(\S+) +(choose-tree.*)$`).FindAllStringSubmatch(listed[0], -1) {
		repeat, key, command := bound[1], bound[2], bound[3]
		wanted := strings.NewReplacer(format, "", mark, "").Replace(command)
		switch {
		case on && strings.Contains(wanted, ` -F "`):
			wanted = strings.Replace(wanted, ` -F "`, ` -F "`+mark, 1)
		case on && !strings.Contains(wanted, " -F "):
			wanted = strings.Replace(wanted, "choose-tree", "choose-tree"+format, 1)
		}
		if strings.Contains(wanted, "@agent_tree_") == strings.Contains(command, "@agent_tree_") {
			continue
		}
		if note := regexp.MustCompile(`(?m)^ *` + regexp.QuoteMeta(key) + ` +(.+)$`).FindStringSubmatch(listed[1]); note != nil {
			repeat += "-N " + tmux.Quote(note[1]) + " "
		}
		fmt.Fprintf(&edits, "bind-key %s-T prefix -- %s %s\n", repeat, key, wanted)
	}
	_, err = server.Source(ctx, edits.String())
	return err
}
