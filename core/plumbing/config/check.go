package config

import (
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"tmux-agent-state/core"
)

// checkAgents drops each table that has a fault, so that the others go on working.
func (c *Config) checkAgents(lines lineIndex) (all faults) {
	var valid []Agent
	for i, agent := range c.Agents {
		table, found := fmt.Sprintf("agent.%d", i), agent.check()
		for _, fault := range found {
			all.need(false, table+"."+fault.key, fmt.Sprintf("agent %q is ignored: %s", agent.Name, fault.text))
		}
		if len(found) == 0 {
			agent.Line = lines.lineOf(table)
			valid = append(valid, agent)
		}
	}
	c.Agents = valid
	return all
}

func (a Agent) check() faults {
	var f checker
	hooked := a.Hooks.File != ""
	f.need(a.Name != "" && (a.Process+a.Path != "" || hooked), "", "it needs a name and a process pattern")
	f.need(a.HasPatterns() || hooked || a.Code != "" || a.Like != "", "", "it needs a title or screen pattern, such as working_screen, or hooks")
	f.need(hooked || a.Like != "" || len(a.Hooks.Events) == 0, "hooks", "its hooks need a file to be installed in")
	f.need(!hooked || len(a.Hooks.Events) > 0 || a.Code != "" || a.Like != "", "hooks", "its hooks need an [[agent.hooks.event]] row")
	f.need(!hooked && a.Like == "" || core.PlainName(a.Name) && a.Name != "generic", "name",
		`the name of an agent with hooks names a program, so give it at most 64 of a-z, 0-9, "-" and "_", and not "generic"`)
	f.oneOf("otherwise", a.Otherwise, "idle", "working", "unchanged")
	f.need(a.ScreenLines >= 0, "screen_lines", "screen_lines must not be negative")
	titles := map[string]string{"blocked_title": a.BlockedTitle, "working_title": a.WorkingTitle, "idle_title": a.IdleTitle}
	if a.TitleFirst {
		f.patterns("", syntax.POSIX, titles) // only tmux tells of a new title then
	} else {
		f.patterns("", syntax.Perl, titles)
	}
	f.patterns("", syntax.POSIX, map[string]string{"start_title": a.StartTitle})
	f.patterns("", syntax.Perl, map[string]string{
		"process": a.Process, "path": a.Path, "except": a.Except, "start_question": a.StartQuestion,
		"blocked_screen": a.BlockedScreen, "working_screen": a.WorkingScreen, "idle_screen": a.IdleScreen, "unsure_screen": a.UnsureScreen,
		"turn.input": a.Turn.Input, "turn.running": a.Turn.Running, "turn.ended": a.Turn.Ended, "turn.interrupted": a.Turn.Interrupted,
		"turn.failed": a.Turn.Failed, "remote.screen": a.Remote.Screen,
	})
	layout := a.Typing.Layout
	f.need(layout == Layout{} || layout.Top != "" && layout.Mark != "" && layout.Indent > 0 && layout.Indent < 100, "typing.layout",
		"typing.layout needs top, mark and an indent from 1 to 99")
	f.patterns("typing.layout.", syntax.Perl, map[string]string{
		"top": layout.Top, "bottom": layout.Bottom, "mark": layout.Mark, "shell": layout.Shell, "placeholder": layout.Placeholder,
	})
	f.patterns("turn.", syntax.Perl, map[string]string{"prompt": a.Turn.Prompt, "answer": a.Turn.Answer})
	f.need(a.Dialog == "" || len(a.Dialogs) == 0, "dialog", "it can have either dialog or [[agent.dialogs]] rows")
	for i, dialog := range a.Dialogs {
		row := fmt.Sprintf("dialogs.%d.", i)
		f.need(dialog.Screen != "" && (dialog.Mark == "") != (len(dialog.Options) == 0), row+"screen", "each dialog needs screen, and either options or mark")
		f.patterns(row, syntax.Perl, map[string]string{"screen": dialog.Screen, "subject": dialog.Subject})
		for _, option := range dialog.Options {
			f.need(option.Label != "" && optionKey.Match(option.Key), row+"options", `each option needs a label and one key: a letter, a digit, "Enter", "Escape", "Space" or "Tab"`)
		}
	}
	f.patterns("usage.when.", syntax.Perl, a.Usage.When)
	for i, line := range a.Transcript.Lines {
		row := fmt.Sprintf("transcript.line.%d.", i)
		f.need(line.Who != "" && len(line.Text) > 0, row+"who", "each line of a transcript needs who and text")
		f.oneOf(row+"who", line.Who, "prompt", "answer", "error")
		f.patterns(row+"when.", syntax.Perl, line.When)
		f.patterns(row+"unless.", syntax.Perl, line.Unless)
	}
	for i, event := range a.Hooks.Events {
		row := fmt.Sprintf("hooks.event.%d.", i)
		f.need(event.Name != "" && event.Name != "*", row+"name", "each event needs the name that the agent has for it")
		f.oneOf(row+"state", event.State, "working", "blocked", "idle", "gone")
		f.oneOf(row+"outcome", event.Outcome, "done", "failed", "limited", "interrupted")
		f.need(event.Outcome == "" || event.State == "idle", row+"outcome", `an outcome needs state = "idle"`)
		f.oneOf(row+"closes", event.Closes, "same", "any")
		f.patterns(row+"when.", syntax.Perl, event.When)
		f.patterns(row+"unless.", syntax.Perl, event.Unless)
	}
	return f.faults
}

var optionKey = core.NewPattern(`\A([0-9A-Za-z]|Enter|Escape|Space|Tab)\z`)

type faults []fieldError

func (f *faults) need(ok bool, key, text string) {
	if !ok {
		*f = append(*f, fieldError{key: key, text: text})
	}
}

func (f *faults) oneOf(key, value string, allowed ...string) {
	if value != "" && !slices.Contains(allowed, value) {
		f.need(false, key, fmt.Sprintf("%s must be one of %q", key, allowed))
	}
}

// checker collects the faults of one description.
type checker struct {
	faults
	// size is that of its patterns so far.
	size int
}

// patterns checks patterns without compiling them, which is what takes the memory for a long one.
func (c *checker) patterns(table string, dialect syntax.Flags, patterns map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(patterns)) {
		if patterns[key] == "" || c.size > maxPatterns {
			continue
		}
		size, err := patternSize(patterns[key], dialect)
		c.size += size
		if c.size > maxPatterns {
			err = fmt.Errorf("a description's patterns may have at most %d characters in all, "+
				"with each counted repeat written out; shorten them, or use + or * in place of a count", maxPatterns)
		}
		if err != nil {
			c.need(false, table+key, fmt.Sprintf("%s%s: %v", table, key, err))
		}
	}
}

// patternSize returns a pattern's length, or its length with each counted repeat written out if that is more.
func patternSize(pattern string, dialect syntax.Flags) (int, error) {
	length := utf8.RuneCountInString(pattern)
	if length > maxPatterns {
		return length, nil
	}
	tree, err := syntax.Parse(pattern, dialect)
	if err != nil {
		return length, err
	}
	return max(length, writtenOut(tree)), nil
}

func writtenOut(node *syntax.Regexp) int {
	if node.Op == syntax.OpLiteral {
		return len(node.Rune)
	}
	if node.Op == syntax.OpRepeat {
		return max(node.Min, node.Max, 1) * writtenOut(node.Sub[0])
	}
	size := 1
	for _, sub := range node.Sub {
		size += writtenOut(sub)
	}
	return size
}
