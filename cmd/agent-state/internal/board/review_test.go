package board

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
)

func longDiff(lines int) string {
	var diff strings.Builder
	diff.WriteString("--- /a\n+++ /a\n@@ -1 +1 @@\n-old")
	for n := range lines {
		fmt.Fprintf(&diff, "\n+new line %d", n+1)
	}
	return diff.String()
}

// asked returns a board that has just opened a dialog.
func asked(t *testing.T, request string, whole bool) *screen {
	pane := agent("%1", "api", core.Blocked)
	pane.Dialog = 7
	s := open(t, pane)
	options := []core.Option{
		{Label: "Yes", Kind: core.Allow, Keys: []string{"1"}},
		{Label: "Always", Kind: core.Always, Keys: []string{"2"}},
		{Label: "No", Kind: core.Deny, Keys: []string{"3"}},
	}
	s.tell(input.Prompt{Dialog: core.Dialog{Whole: whole, Options: options}, Sight: input.Sight{Pane: pane}, Request: request})
	return s
}

func (s *screen) notices() { s.tell(noticed(s.review.freshSince)) }

func (s *screen) wantRefusal(t *testing.T, number int, text string) {
	t.Helper()
	s.keys(fmt.Sprint(number))
	s.want(t, text)
	if s.mode != replying {
		t.Fatalf("option %d was taken", number)
	}
}

func TestApprovingNeedsTheEndOfTheRequest(t *testing.T) {
	s := asked(t, longDiff(200), true)
	s.notices()
	s.want(t, "rows 1-18 of 204 · more below")
	s.want(t, "! 2. Always")
	if !strings.Contains(s.View().Content, removed.Render("  -old")) || !strings.Contains(s.View().Content, added.Render("  +new line 1")) {
		t.Errorf("the diff has no colours: %q", s.View().Content)
	}
	s.wantRefusal(t, 1, "read to the end first")
	s.wantRefusal(t, 2, "read to the end first")
	if why := s.refusal(3); why != "" {
		t.Errorf("a denial is refused: %s", why)
	}
	s.keys("G")
	s.want(t, "+new line 200")
	s.keys("g")
	if why := s.refusal(1); why != "" {
		t.Errorf("after the end, an approval is refused: %s", why)
	}
}

func TestPagingShowsEveryRowAndOptionAtAnySize(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {70, 19}, {30, 8}, {24, 4}} {
		s := asked(t, longDiff(40), true)
		s.tell(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
		s.review.endSeen = false
		shown := ansi.Strip(s.View().Content)
		for pages := 0; !s.review.endSeen && pages < 100; pages++ {
			s.keys(" ")
			shown += ansi.Strip(s.View().Content)
		}
		for _, line := range append(strings.Split(longDiff(40), "\n"), "1. Yes", "3. No") {
			if !strings.Contains(shown, line+"\n") {
				t.Errorf("%v: %q was never shown", size, line)
			}
		}
	}
}

func TestARequestThatIsNotWholeCanOnlyBeDenied(t *testing.T) {
	s := asked(t, "$ make", false)
	s.notices()
	s.want(t, "Enter goes to the pane")
	s.wantRefusal(t, 1, "only the pane may have the whole request")
	if why := s.refusal(3); why != "" {
		t.Errorf("a denial is refused: %s", why)
	}
}

func TestNoDigitActsOnADialogThatHasJustAppearedOrChanged(t *testing.T) {
	s := asked(t, "$ make", true)
	first := s.review.freshSince
	s.wantRefusal(t, 1, "only just appeared")
	s.tell(noticed(first))
	s.wantRefusal(t, 1, "only just appeared")

	s.tell(nextQuestion(s.prompt))
	s.wantRefusal(t, 3, "only just appeared")
	s.notices()
	pane := s.prompt.Pane
	pane.Dialog++
	s.gets(pane)
	s.want(t, "This dialog has changed")
	s.wantRefusal(t, 1, "no answer was sent")
}

func TestDigitsTickBoxes(t *testing.T) {
	s := asked(t, "Which?", true)
	for i := range s.prompt.Options {
		s.prompt.Options[i].Kind = core.Check
	}
	s.notices()
	s.keys("s")
	s.want(t, "Tick a box first")
	s.keys("1232")
	s.want(t, "1. [x] Yes\n  2. [ ] Always\n  3. [x] No")
}

func TestRowsLoseNothingAndFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"a", "word", " ", "  ", "\t", "日本", "e\u0301", "❤\ufe0f", "👍🏽", "\n"})
		request, width := strings.Join(rapid.SliceOf(pieces).Draw(t, "request"), ""), rapid.IntRange(6, 30).Draw(t, "width")
		var joined strings.Builder
		for _, row := range requestRows(request, width) {
			if row.margin == newLine {
				joined.WriteString("\n")
			}
			joined.WriteString(row.text)
			if max(ansi.StringWidth(row.String()), ansi.StringWidthWc(row.String())) > width {
				t.Fatalf("%q is too wide", row.text)
			}
		}
		if joined.String() != "\n"+strings.ReplaceAll(request, "\t", tabSpaces) {
			t.Fatalf("the rows hold %q", joined.String())
		}
	})
}

func TestWordsThatNoFieldTakesAreIgnored(t *testing.T) {
	enter, escape := tea.KeyPressMsg{Code: tea.KeyEnter}, tea.KeyPressMsg{Code: tea.KeyEscape}
	api := agent("%1", "api", core.Working)
	for name, begin := range map[string]func() *screen{
		"no agent":        func() *screen { s := open(t); s.keys("p"); return s },
		"a closed field":  func() *screen { s := open(t, api); s.keys("p"); s.tell(escape); return s },
		"a second line":   func() *screen { s := open(t, api); s.keys("/api"); s.tell(enter); return s },
		"a paste":         func() *screen { s := open(t, api); s.tell(tea.PasteMsg{Content: "go"}); return s },
		"a dialog":        func() *screen { s := asked(t, "$ make", true); s.notices(); return s },
		"a refused field": func() *screen { s := asked(t, "$ make", false); s.keys("t1"); return s },
	} {
		s := begin()
		mode := s.mode
		s.keys("also fix 1 of them, quick")
		s.tell(enter)
		if !s.words.ignored || s.mode != mode || s.notice != "" && name != "no agent" && name != "a refused field" {
			t.Errorf("%s: the words ran, and the board shows:\n%s", name, s.View().Content)
		}
		s.want(t, "what you type is ignored")
		s.tell(escape)
		if s.words.ignored || s.mode != mode {
			t.Errorf("%s: Esc does not bring the keys back", name)
		}
	}
}

func TestOneKeyAfterAFieldStillRuns(t *testing.T) {
	s := open(t, agent("%1", "api", core.Working))
	s.keys("p")
	s.tell(tea.KeyPressMsg{Code: tea.KeyEscape})
	s.keys("?")
	s.tell(s.words.held)
	s.want(t, "Interrupt its turn")
}

func TestWordsJoinAPromptThatIsTakenBackButNotOneThatWasSent(t *testing.T) {
	for err, want := range map[error]string{context.Canceled: "first\nalso fix it", nil: "also fix it"} {
		s, key := open(t, agent("%1", "api", core.Working)), draftKey{pane: "%1"}
		s.drafts[key] = &draft{text: "first", cancel: func() {}, err: err}
		s.keys("palso f")
		s.tell(sent(key))
		s.keys("ix it")
		if s.mode != prompting || s.drafts[key].text != want {
			t.Errorf("after %v the draft is %q", err, s.drafts[key].text)
		}
	}
}

func TestKeysHaveTheirNamesInTmux(t *testing.T) {
	for want, key := range map[string]tea.KeyPressMsg{
		"Enter": {Code: tea.KeyEnter}, "C-c": {Code: 'c', Mod: tea.ModCtrl}, "BTab": {Code: tea.KeyTab, Mod: tea.ModShift},
		"M-B": {Code: 'b', Mod: tea.ModAlt | tea.ModShift}, "C-S-Up": {Code: tea.KeyUp, Mod: tea.ModCtrl | tea.ModShift},
		"F2": {Code: tea.KeyF2}, "C-j": {Code: tea.KeyEnter, Mod: tea.ModShift}, "": {Code: '=', Mod: tea.ModCtrl},
	} {
		if got := tmuxKey(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

// BenchmarkLongRequest reports how many times longer a page of a 1 MB diff takes than one of a short diff.
func BenchmarkLongRequest(b *testing.B) {
	var spent [2]time.Duration
	var pagers [2]model
	for i, lines := range []int{100, 70000} {
		start := model{width: 80, height: 24}
		start.roster.App.Now, start.roster.App.Getenv = time.Now, func(string) string { return "" }
		began := time.Now()
		pagers[i], _ = start.withPrompt(input.Prompt{Request: longDiff(lines)})
		b.Logf("%d bytes opened in %v", len(pagers[i].prompt.Request), time.Since(began))
	}
	for b.Loop() {
		for i, pager := range pagers {
			began := time.Now()
			next, _ := pager.Update(tea.KeyPressMsg{Code: tea.KeyPgDown})
			next.View()
			spent[i] += time.Since(began)
		}
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "x-short")
}
