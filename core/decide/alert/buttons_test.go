package alert

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

func someWords(random *rand.Rand, most int) string {
	words := []string{"make ", "a && b ", "\n", "删除 ", "<in >out "}
	var text strings.Builder
	for range random.IntN(most) {
		text.WriteString(words[random.IntN(len(words))])
	}
	return text.String() + "end"
}

func someDialog(random *rand.Rand) core.Dialog {
	kinds := []core.OptionKind{core.Allow, core.Always, core.Deny, core.Choice, core.Check, core.Typed}
	dialog := core.Dialog{Whole: random.IntN(4) > 0}
	for range random.IntN(7) {
		option := core.Option{Label: strings.ReplaceAll(someWords(random, 8), "\n", ""), Kind: kinds[random.IntN(len(kinds))], Field: random.IntN(8) == 0}
		if random.IntN(8) > 0 {
			option.Keys = []string{"Enter"}
		}
		dialog.Options = append(dialog.Options, option)
	}
	return dialog
}

func TestNoButtonGrantsMoreThanItsMessageShows(t *testing.T) {
	random, granted := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		dialog, request := someDialog(random), someWords(random, 60)
		room := Room{Bytes: 20 + random.IntN(600), Lines: random.IntN(2) * random.IntN(12), Buttons: random.IntN(5), InJSON: random.IntN(2) == 0}
		got := Ask(dialog, request, room, lang.Choose("en"))
		require := func(holds bool, rule string) {
			if !holds {
				t.Fatalf("%s\n%+v\n%q in %+v\ngot %+v", rule, dialog, request, room, got)
			}
		}
		quoted, _ := json.Marshal(got.Text)
		require(len(got.Text) <= room.Bytes && utf8.ValidString(got.Text), "the text fits")
		require(room.Lines == 0 || strings.Count(got.Text, "\n") < room.Lines, "the lines fit")
		require(len(got.Buttons) <= room.Buttons, "the buttons fit")
		require(!got.Whole || dialog.Whole && strings.Contains(got.Text, request), "a whole question holds its request")
		require(!got.Whole || !room.InJSON || len(quoted) <= room.Bytes, "a whole question is not cut on its way")
		for _, button := range got.Buttons {
			option := dialog.Options[button.Option-1]
			require(len(option.Keys) > 0 && !option.Field, "keys can choose a button's option")
			if option.Kind == core.Deny {
				continue
			}
			granted++
			require(got.Whole, "only a whole question grants")
			require(option.Kind == core.Allow || option.Kind == core.Choice, "nothing is granted beyond this request")
			require(option.Kind != core.Choice || strings.Contains(got.Text, fmt.Sprintf("%d. %s", button.Option, option.Label)), "a choice is spelt out")
		}
	}
	if granted < 500 {
		t.Errorf("only %d buttons granted anything", granted)
	}
}
