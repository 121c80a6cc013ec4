package alert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// maxLabel is the most bytes of an option's words that a button shows.
const maxLabel = 30

// Room is what one message of a channel shows. With no Lines, any number of them fits.
type Room struct {
	Bytes, Lines, Buttons int
	// InJSON means that a text is cut by its size as a JSON string, where a & takes six bytes.
	InJSON bool
}

func (r Room) holds(text string) bool {
	size := len(text)
	if r.InJSON {
		quoted, _ := json.Marshal(text)
		size = len(quoted)
	}
	return size <= r.Bytes && (r.Lines == 0 || strings.Count(text, "\n") < r.Lines)
}

// cut returns the start of a text.
func (r Room) cut(text string) string {
	if lines := strings.Split(text, "\n"); r.Lines > 0 && len(lines) > r.Lines {
		text = strings.Join(lines[:r.Lines], "\n") + "…"
	}
	return clip(text, r.Bytes)
}

// Question is a dialog as a message puts it.
type Question struct {
	Text string
	// Whole means that Text holds all that is asked. If not, the only button is a denial.
	Whole   bool
	Buttons []Button
}

// Button chooses one option of a dialog, counted from 1.
type Button struct {
	Label  string
	Option int
}

// Ask returns the message for a dialog whose request has this text. No button grants more than this request.
func Ask(dialog core.Dialog, request string, room Room, lang lang.Language) Question {
	var legend []string
	first := func(kind core.OptionKind, label string) []Button {
		numbers := pressable(dialog, kind)
		if len(numbers) == 0 {
			return nil
		}
		// Our words would hide what a long option says, such as "Yes, and clear the context".
		if own := core.Visible(dialog.Options[numbers[0]-1].Label); kind == core.Allow && len(strings.Fields(own)) > 3 {
			legend = append(legend, label+": "+own)
		}
		return []Button{{label, numbers[0]}}
	}
	granting, denial := first(core.Allow, lang.Text("Allow once")), first(core.Deny, lang.Text("Deny"))
	for _, number := range pressable(dialog, core.Choice) {
		label := fmt.Sprintf("%d. %s", number, core.Visible(dialog.Options[number-1].Label))
		legend = append(legend, label)
		granting = append(granting, Button{clip(core.SanitizeLine(label), maxLabel), number})
	}
	text := strings.TrimRight(request+"\n\n"+strings.Join(legend, "\n"), "\n")
	if !dialog.Whole || !room.holds(text) {
		note := lang.Text("This may not be the whole request, so it can only be denied from here.")
		return Question{Text: room.cut(note + "\n" + request), Buttons: denial[:min(len(denial), room.Buttons)]}
	}
	if len(granting) > room.Buttons { // some of the choices would pass for all
		granting = nil
	}
	buttons := slices.Concat(granting, denial)
	return Question{Text: text, Whole: true, Buttons: buttons[:min(len(buttons), room.Buttons)]}
}

// pressable returns the numbers of the options of a kind that keys alone can choose.
func pressable(dialog core.Dialog, kind core.OptionKind) (numbers []int) {
	for i, option := range dialog.Options {
		if option.Kind == kind && len(option.Keys) > 0 && !option.Field {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// OptionForWords returns the option that a person means who answers a dialog with words: its field, or else a denial. It is 0 for none.
// whole says that they were shown the whole request.
func OptionForWords(dialog core.Dialog, whole bool) int {
	takesWords := func(option core.Option) bool {
		return option.Field && (option.Kind == core.Deny || option.Kind == core.Typed && whole)
	}
	if i := slices.IndexFunc(dialog.Options, takesWords); i >= 0 {
		return i + 1
	}
	return append(pressable(dialog, core.Deny), 0)[0]
}
