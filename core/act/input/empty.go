package input

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"tmux-agent-state/core"
)

// emptyBox waits a little for the box to be empty, since an agent that has just become idle may still be drawing.
// doubt says that the box shows words that may be the agent's hint or a draft.
func (t typist) emptyBox(ctx context.Context) (seen Sight, doubt bool, err error) {
	var unfit error
	empty := twice(func(Sight) bool { return unfit == nil })
	seen, err = t.poll(ctx, reactsIn, func(seen Sight) (bool, error) {
		var text string
		text, unfit = t.box(seen)
		doubt = text != "" && t.mayHint(seen)
		if unfit == nil && text != "" && !doubt {
			unfit = errDraft
		}
		if !seen.TakesPrompt() && !t.joins(seen) {
			return false, unfit
		}
		return empty(seen)
	})
	if errors.Is(err, errNotInTime) {
		err = cmp.Or(unfit, err)
	}
	return seen, doubt, err
}

func (t typist) mayHint(seen Sight) bool {
	may := t.agents.Of(seen.Pane).Typing.MayHint
	return may != nil && may(seen.Screen)
}

// proveHint tells a hint from a draft, in any language: a space replaces a hint, but only moves a draft.
// The space is pasted, so that it is no command in a vim mode, and is erased again.
func (t typist) proveHint(ctx context.Context, before Sight) error {
	words, _ := t.box(before)
	if err := t.Paste(ctx, before, " "); err != nil {
		return err
	}
	seen, err := t.poll(ctx, reactsIn, twice(func(seen Sight) bool { return t.isBlank(seen) || t.holdsOther(seen, words) }))
	if err != nil && !errors.Is(err, errNotInTime) {
		return err
	}
	box, _ := t.box(seen)
	if t.isBlank(seen) {
		return t.Press(ctx, seen, "BSpace")
	}
	if letters(box) == letters(words) { // else the person is typing, and the key would erase a letter of theirs
		_, _ = t.edit(ctx, seen, "BSpace")
	}
	return errDraft
}

func (t typist) isBlank(seen Sight) bool {
	box, unfit := t.box(seen)
	return errors.Is(unfit, core.ErrBlankBox) || unfit == nil && box == ""
}

func (t typist) holdsOther(seen Sight, words string) bool {
	box, unfit := t.box(seen)
	return unfit == nil && box != words
}

// takeBack erases our text a line at a time, as long as the box holds nothing else. It reports whether the box is empty again.
func (t typist) takeBack(ctx context.Context, before Sight, ours pasted) bool {
	forwards := false
	seen, err := t.Capture(ctx)
	for err == nil && seen.Owner == before.Owner && seen.Turn == before.Turn {
		box, unfit := t.box(seen)
		switch {
		case unfit == nil && (box == "" || t.mayHint(seen) && !ours.covers(box)):
			return true
		case !errors.Is(unfit, core.ErrBlankBox) && (unfit != nil || !ours.covers(box)):
			return false
		}
		seen, err = t.edit(ctx, seen, eraser(box, forwards))
		if errors.Is(err, errNotInTime) && !forwards { // Codex puts its cursor before a text that it has rejected
			forwards, err = true, nil
		}
	}
	return false
}

// eraser is the key that erases the next part of a box.
func eraser(box string, forwards bool) string {
	lastRow := box[strings.LastIndex(box, "\n")+1:]
	switch {
	case forwards:
		return "C-k"
	case strings.TrimSpace(lastRow) == "":
		return "BSpace"
	}
	return "C-u"
}

// edit presses a key, and waits for it to change the box or to move the cursor.
func (t typist) edit(ctx context.Context, seen Sight, key string) (Sight, error) {
	if err := t.Press(ctx, seen, key); err != nil {
		return seen, err
	}
	box, _ := t.box(seen)
	return t.poll(ctx, reactsIn, twice(func(now Sight) bool {
		after, _ := t.box(now)
		moved := now.Screen.CursorX != seen.Screen.CursorX || now.Screen.CursorY != seen.Screen.CursorY
		return after != box || moved || box == "" && now.Screen != seen.Screen // of a blank box, only the height tells
	}))
}
