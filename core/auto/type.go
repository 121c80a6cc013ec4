package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"tmux-agent-state/core"
	"tmux-agent-state/core/git"
	"tmux-agent-state/core/history"
	"tmux-agent-state/core/input"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/tmux"
)

// Type carries out an Action through the guards of input, if the pane is still as it was decided on.
// It returns the turn that it began, or why it typed nothing. With keepHistory, it notes what it typed.
func Type(target input.Target, pane core.Pane, action Action, keepHistory bool) (turn int, refusal error) {
	text := target.Agents.Of(pane).Typing.Compact
	if action == Continue {
		if text, refusal = prompt(cmp.Or(pane.Dir, pane.Conversation.Dir)); refusal != nil {
			return 0, refusal
		}
	}
	if text == "" { // the agent cannot compact
		return 0, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	began := core.At(time.Now())
	turn, err := target.SendNow(ctx, text, func(now core.Pane) error {
		if !now.Auto || now.Owner != pane.Owner || now.Changed != pane.Changed || now.State != core.Idle {
			return errors.New("the agent has just changed")
		}
		return nil
	})
	if err != nil && !errors.Is(err, input.ErrUnconfirmed) {
		return 0, err
	}
	if keepHistory {
		history.AddTyped(target.Server.PID, pane, text, began)
	}
	return turn, nil
}

// prompt returns the text of the project's own file, else of the user's, else "continue".
func prompt(dir string) (string, error) {
	const inProject = ".ai/auto.md"
	for _, path := range []string{filepath.Join(dir, inProject), filepath.Join(git.Top(dir), inProject), filepath.Join(filepath.Dir(paths.Config()), "auto.md")} {
		info, err := os.Stat(path)
		if err != nil || !filepath.IsAbs(path) {
			continue
		}
		if !info.Mode().IsRegular() || info.Size() > input.MaxText {
			return "", fmt.Errorf("%s is not a plain file of at most 1 MiB", path)
		}
		text, err := os.ReadFile(path)
		if err == nil && !utf8.Valid(text) {
			err = fmt.Errorf("%s is not saved as UTF-8", path)
		}
		if err != nil || strings.Trim(string(text), "\ufeff \t\r\n") != "" {
			return string(text), err
		}
	}
	return "continue", nil
}
