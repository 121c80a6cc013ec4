package tmux

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// tabTokens lists each tab format, as status-format refers to it, and then our wrapper for it.
func tabTokens() []string {
	var tokens []string
	for _, tab := range tabs {
		tokens = append(tokens, "#{T:"+tab.format+"}", "#{E:"+tab.option+"}")
	}
	return tokens
}

// WrapTabs makes every status line draw its tabs through our wrapper. Doing it twice changes nothing.
func (s Server) WrapTabs(ctx context.Context) error {
	return s.rewriteStatus(ctx, strings.NewReplacer(tabTokens()...))
}

// unwrapTabs undoes WrapTabs.
func (s Server) unwrapTabs(ctx context.Context) error {
	back := tabTokens()
	slices.Reverse(back)
	return s.rewriteStatus(ctx, strings.NewReplacer(back...))
}

// rewriteStatus edits status-format wherever it is set: globally, and in each session that has its own.
// It writes only what changes, because each write fires the hook that calls it.
func (s Server) rewriteStatus(ctx context.Context, replacer *strings.Replacer) error {
	sessions, err := s.Run(ctx, Command{"list-sessions", "-F", "#{session_id}"})
	if err != nil {
		return err
	}
	scopes := []string{"-g"}
	for _, id := range strings.Fields(sessions) {
		scopes = append(scopes, "-t"+id)
	}
	var query []Command
	for _, scope := range scopes {
		query = append(query, Command{"show-options", "-q", scope, "status-format"})
	}
	shown, err := s.askEach(ctx, query)
	if err != nil {
		return err
	}
	// show-options prints each value as a word of a config file, so it goes back in as it came out.
	var edits strings.Builder
	for i, part := range shown {
		for entry := range strings.Lines(part) {
			if edited := replacer.Replace(entry); edited != entry && i < len(scopes) {
				fmt.Fprintf(&edits, "set-option %s %s", Quote(scopes[i]), edited)
			}
		}
	}
	_, err = s.source(ctx, edits.String())
	return err
}

// WatchTitles tells agents.conf which classes of title there are, the most often changing first.
func (s Server) WatchTitles(ctx context.Context, patterns []string) error {
	class := "0"
	for i, pattern := range slices.Backward(patterns) {
		class = fmt.Sprintf("#{?#{m/r:%s,#{pane_title}},%d,%s}", literal(pattern), i+1, class)
	}
	return s.do(ctx, Command{"set-option", "-g", "@agent_title_class", class})
}
