package board

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/tmux"
)

// openThree lists a blocked agent in the session shop, and a working and an idle one in blog.
func openThree(t *testing.T) *screen {
	panes := []core.Pane{agent("%1", "api", core.Blocked), agent("%2", "web", core.Working), agent("%3", "db", core.Idle)}
	for i, session := range []string{"shop", "blog", "blog"} {
		panes[i].Session, panes[i].Dir, panes[i].Number = session, "/none/"+panes[i].Label, []int{1, 2, 12}[i]
	}
	s := open(t, panes...)
	s.roster.Server = tmux.Server{Socket: filepath.Join(t.TempDir(), "s"), PID: 1}
	return s
}

func (s *screen) key(code rune) { s.tell(tea.KeyPressMsg{Code: code}) }

func (s *screen) matches(t *testing.T, pattern string) {
	t.Helper()
	if shown := ansi.Strip(s.View().Content); !regexp.MustCompile(pattern).MatchString(shown) {
		t.Errorf("the board does not match %q:\n%s", pattern, shown)
	}
}

func TestGroupsFoldAndCountAndPinsStayAboveThem(t *testing.T) {
	s := openThree(t)
	s.keys("v")
	s.matches(t, `▾ blog  ●1  1 idle\n.*web.*\n.*db.*\n ▾ shop  ●1\n› ● api`)
	s.keys("kkz")
	s.matches(t, `›▸ blog  ●1  1 idle\n ▾ shop`)
	s.keys("Gf")
	s.matches(t, `NAME.*\n› ● api ★.*\n ▸ blog.*\n──`)
	if got := readArrangement(s.roster.Server); len(got.Pinned) != 1 || len(got.Folded) != 1 || got.Grouping != bySession {
		t.Errorf("the next board would get %+v", got)
	}
	s.keys("v")
	s.matches(t, `▾ /none/db.*\n.*db.*\n ▾ /none/web`)
	s.keys("vv/db")
	s.matches(t, `▾ blog.*\n›   db`)
}

func TestANumberSelectsNothingUntilItIsConfirmed(t *testing.T) {
	s := openThree(t)
	s.keys("12")
	s.matches(t, `(?s)› ● api.*#12 db  enter jump`)
	s.key(tea.KeyTab)
	s.want(t, "›   db")
	s.keys("7")
	s.key(tea.KeyEnter)
	s.want(t, "No agent has the number 7.")
	s.keys("1p")
	s.want(t, "Prompt for db")
}

func TestTheMenuOffersWhatFitsItsRowAndActsOnNoOther(t *testing.T) {
	s := openThree(t)
	s.keys("j")
	s.key(tea.KeySpace)
	s.matches(t, `enter +Jump.*\n +p +Write.*\n +P +Correct it now\n +x +Interrupt`)
	s.gets(s.roster.Agents[0])
	s.keys("p")
	s.want(t, "web has left the list.")
}

func TestWordsCloseNoAgent(t *testing.T) {
	s := openThree(t)
	s.keys("jX")
	s.want(t, "web is in a turn")
	s.keys("jX")
	s.want(t, "Close db?")
	s.keys("ylophone")
	s.key(tea.KeyEnter)
	if !s.words.ignored || s.mode != browsing || s.notice != "" {
		t.Errorf("the mode is %d, and the notice %q", s.mode, s.notice)
	}
}

func TestTheFilterListsWhatTheConversationsHold(t *testing.T) {
	s := openThree(t)
	s.tell(ended{saved.Agent{Key: "k", Label: "old", SessionID: "s1", Reason: saved.Closed, Ended: core.At(time.Now())}})
	s.keys("/orders")
	s.tell(found{query: "order", lines: map[string]string{"%1": "out of order"}})
	s.matches(t, `(?s)searching….*No agent matches`)
	s.tell(found{query: "orders", lines: map[string]string{"%3": "the orders table", "s1": "drop orders"}})
	s.matches(t, `MESSAGE.*\n›   db .*the orders table\n +old +closed .*drop orders`)
	s.key(tea.KeyDown)
	s.want(t, "Enter resumes it")
}

func TestNoKeyAndNoRowIsCutAt30Columns(t *testing.T) {
	for _, keys := range []string{"", "v", "p", "P", "n", "/", "?", "12", "GX"} {
		s := openThree(t)
		s.tell(tea.WindowSizeMsg{Width: 30, Height: 30})
		s.keys(keys)
		for line := range strings.Lines(ansi.Strip(s.View().Content)) {
			if strings.Contains(line, "…") && !strings.HasPrefix(line, "──") {
				t.Errorf("after %q, this is cut: %s", keys, line)
			}
		}
	}
}
