// Package display is the part of agents.conf that tmux cannot do itself: tabs, the summary, the strip, keys, and undoing it all.
package display

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// tabTokens lists each tab format, as status-format refers to it, and then our wrapper for it.
// In a status line T and E do the same, so the wrapper's letter serves to tell which to put back.
func tabTokens() []string {
	var tokens []string
	for _, tab := range tabs {
		tokens = append(tokens, "#{T:"+tab.format+"}", "#{E:"+tab.option+"}", "#{E:"+tab.format+"}", "#{T:"+tab.option+"}")
	}
	return tokens
}

// The right side of the status line, as tmux has it and with the summary before it.
const plainRight, summaryRight = "#{T;=/#{status-right-length}:status-right}", "#{E:@agent_right}"

// WrapTabs makes every status line draw its tabs through our wrapper, and the summary if that is on. Doing it twice changes nothing.
func WrapTabs(ctx context.Context, server tmux.Server) error {
	right := []string{summaryRight, plainRight}
	if summary, _ := server.Option(ctx, "@agent_show_summary"); IsOn(summary) {
		slices.Reverse(right)
	}
	return rewriteStatus(ctx, server, strings.NewReplacer(append(tabTokens(), right...)...))
}

// unwrapTabs undoes WrapTabs.
func unwrapTabs(ctx context.Context, server tmux.Server) error {
	back := append(tabTokens(), plainRight, summaryRight)
	slices.Reverse(back)
	return rewriteStatus(ctx, server, strings.NewReplacer(back...))
}

// rewriteStatus edits status-format wherever it is set: globally, and in each session that has its own.
// It writes only what changes, because each write fires the hook that calls it.
func rewriteStatus(ctx context.Context, server tmux.Server, replacer *strings.Replacer) error {
	scopes, err := scopeFlags(ctx, server)
	if err != nil {
		return err
	}
	var query []tmux.Command
	for _, scope := range scopes {
		query = append(query, tmux.Command{"show-options", "-q", scope, "status-format"})
	}
	shown, err := server.AskEach(ctx, query)
	if err != nil {
		return err
	}
	// show-options prints each value as a word of a config file, so it goes back in as it came out.
	var edits strings.Builder
	for i, part := range shown {
		for entry := range strings.Lines(part) {
			if edited := replacer.Replace(entry); edited != entry && i < len(scopes) {
				fmt.Fprintf(&edits, "set-option %s %s", tmux.Quote(scopes[i]), edited)
			}
		}
	}
	_, err = server.Source(ctx, edits.String())
	return err
}

// scopeFlags returns the flag for the global options, and then that for each session's.
func scopeFlags(ctx context.Context, server tmux.Server) ([]string, error) {
	sessions, err := server.Run(ctx, tmux.Command{"list-sessions", "-F", "-t#{session_id}"})
	return append([]string{"-g"}, strings.Fields(sessions)...), err
}

// WatchTitles returns the command that tells agents.conf which classes of title there are, the most often changing first.
// With remote, each relay is a class of its own until the pane has a state, and a title may have mosh's prefix.
func WatchTitles(agents core.Registry, remote bool) tmux.Command {
	var patterns []string
	for _, agent := range agents {
		for _, pattern := range agent.Titles {
			if rest, anchored := strings.CutPrefix(pattern, "^"); anchored && remote && agent.RemoteSources != nil {
				pattern = "^(" + regexp.QuoteMeta(core.MoshPrefix) + ")?" + rest
			}
			patterns = append(patterns, pattern)
		}
	}
	class := "0"
	for i, pattern := range slices.Backward(patterns) {
		class = fmt.Sprintf("#{?#{m/r:%s,#{pane_title}},%d,%s}", tmux.Literal(forRegcomp(pattern)), i+1, class)
	}
	if remote {
		class += "#{?@agent_state,,#{?#{m:" + core.RelayPrefix + "*,#{pane_path}},#{=32:pane_path},}}"
	}
	return tmux.SetGlobal("@agent_title_class", class)
}
