package board

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/stream"
)

// screen is a board with no terminal and no tmux. It runs none of the commands that the model returns.
type screen struct {
	model
	lists chan news
}

func agent(id, name string, state core.State) core.Pane {
	return core.Pane{ID: id, Label: name, Record: core.Record{Agent: "job", Phase: core.PhaseOf(state)}}
}

func open(t *testing.T, panes ...core.Pane) *screen {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	world := app.App{
		ConfigPath: filepath.Join(t.TempDir(), "config.toml"), Now: time.Now,
		Getenv: func(string) string { return "" },
	}
	s := &screen{lists: make(chan news, 1)}
	s.model = newModel(roster.Roster{App: world.Loaded()}, s.lists)
	s.tell(tea.WindowSizeMsg{Width: 100, Height: 24})
	s.gets(panes...)
	return s
}

func (s *screen) tell(msg tea.Msg) {
	next, _ := s.Update(msg)
	s.model = next.(model)
}

func (s *screen) gets(panes ...core.Pane) {
	s.lists <- news{list: stream.List{Panes: panes}}
	s.tell(s.awaitRoster())
}

func (s *screen) keys(keys string) {
	for _, key := range keys {
		s.tell(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

func (s *screen) want(t *testing.T, text string) {
	t.Helper()
	if shown := ansi.Strip(s.View().Content); !strings.Contains(shown, text) {
		t.Errorf("the board lacks %q:\n%s", text, shown)
	}
}

func TestTheSelectionStaysWithItsAgentOrElseInItsPlace(t *testing.T) {
	api, db := agent("%1", "api", core.Working), agent("%3", "db", core.Idle)
	s := open(t, api, agent("%2", "web", core.Working), db)
	s.keys("j")
	s.want(t, "› ● web")
	s.gets(api, agent("%2", "web", core.Blocked), db)
	s.want(t, "1 blocked")
	s.want(t, "› ● web")
	s.gets(api, db)
	s.want(t, "› ● api")
}

func TestAFilterAppliesToTheAgentsThatComeLater(t *testing.T) {
	api := agent("%1", "api", core.Working)
	s := open(t, api)
	s.keys("/web")
	s.want(t, "No agent matches")
	s.gets(api, agent("%2", "web", core.Working))
	s.want(t, "1 of 1 /web")
}

func TestAnOpenBoardFollowsTheConfig(t *testing.T) {
	s := open(t)
	s.want(t, "No agents")
	t.Cleanup(func() { lang.Use(nil) })
	const settings = "lang = 'zh-Hant'\n[[agent]]\nname = 'mine'\nprocess = 'mine'\nworking_title = '^busy'\n"
	if err := os.WriteFile(s.app().ConfigPath, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	s.lists <- news{}
	awaited := s.awaitRoster() // a list that was awaited from before must not bring the old config back
	s.tell(s.lookout.facts(t.Context(), &s.model))
	s.tell(awaited)
	s.want(t, lang.Choose("zh-Hant").Text("No agents in this tmux server."))
	if !slices.ContainsFunc(s.roster.Target(core.Pane{}).Agents, func(agent core.Agent) bool { return agent.Name == "mine" }) {
		t.Errorf("it does not know the new description; the problems are %v", s.app().Problems)
	}
}

func TestTheBoardSaysWhyNoMoreListsCome(t *testing.T) {
	s := open(t)
	s.lists <- news{err: stream.ErrServerEnded}
	s.tell(s.awaitRoster())
	if s.err == nil || s.err.Error() != stream.ErrServerEnded.Error() {
		t.Errorf("its error is %v", s.err)
	}
}
