package input

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
)

// editing gives the fake agent keys that erase, and an Enter of the story's own.
func editing(agent *fakeAgent, enter func() bool) {
	agent.onKey = func(key string) bool {
		switch key {
		case "BSpace":
			runes := []rune(agent.box)
			agent.box = string(runes[:max(0, len(runes)-1)])
		case "C-u":
			agent.box = agent.box[:strings.LastIndex(agent.box, "\n")+1]
		case "Enter":
			return enter()
		}
		return true
	}
}

func TestTextThatOnlyBeginsWithASlashIsNoCommand(t *testing.T) {
	for text, refused := range map[string]bool{
		"/clear the cache folder, then rebuild": true, "/tmp is full": true, "\n /clear\nall": true, "/ clear it": true,
		"/clear\u3000缓存": true, "/compact": false, "/var/log is full": false, "Why is /tmp full?": false,
	} {
		for _, command := range []bool{false, true} {
			withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
				hands.command = command
				_, err := hands.send(t.Context(), text, anyPane)
				if want := refused && !command; (err != nil) != want || (agent.prompts == nil) != want || agent.box != "" {
					t.Errorf("%q, as a command %v: %v, with the box %q", text, command, err, agent.box)
				}
			})
		}
	}
}

func TestABoxIsComparedInEveryScript(t *testing.T) {
	for _, c := range []struct {
		text, box string
		want      bool
	}{
		{"fix it ", "fix it 不要", false},
		{"fix it ", "нет fix it", false},
		{"fix it ", "fix it 👍", false},
		{"修复测试。 ", "修复测试。 试", false},
		{"修复测试。 ", "修复测试。 ？", false},
		{"修复测试 ", "修复", false},
		{"我的测试 ", "[pasted]的", false},
		{"👍 ", "👍 да", false},
		{"go ❤️ ", "go ❤️ no", false},
		{"修复测试。 ", "修复\n测试。", true},
		{"修复测试。 ", "测试。", true},
		{"我的测试 ", "[pasted]", true},
		{"cafe\u0301 한글 ", "café 한글", true},
		{"👍 ", "👍 █", true},
		{"हिन्दी ", "हन्द", true},
		{"a 👨‍👩‍👧 ❤️ b ", "a 👨‍👩‍👧ix   ❤️k b", true},
		{"a ❤️lovely day ", "a ❤️lovely day", true},
		{"a ❤️ok. ", "a ❤️ok.", true},
	} {
		if got := newPasted(c.text, core.NewPattern(`\[pasted]`)).fills(c.box); got != c.want {
			t.Errorf("%q in the box %q: %v", c.text, c.box, got)
		}
	}
}

func TestATextThatEnterDoesNotSubmitIsTakenOutAgain(t *testing.T) {
	for cause, added := range map[notTaken]string{errLineBreak: "\n", errIgnored: ""} {
		withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
			hands.agents[0].Typing.Box = func(screen core.Capture) (string, error) { return screen.Text[2:], nil }
			editing(agent, func() bool {
				agent.box += added
				return true
			})
			began := time.Now()
			_, err := hands.send(t.Context(), "one\n\nдва", anyPane)
			if !errors.Is(err, cause) || errors.Is(err, ErrUnconfirmed) || agent.box != "" || time.Since(began) > 2*leavesIn {
				t.Errorf("%v after %v, with the box %q", err, time.Since(began), agent.box)
			}
		})
	}
}

func TestWhatThePersonTypesIsNotTakenOut(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		editing(agent, func() bool {
			agent.box += "\n"
			return true
		})
		agent.before = func() {
			if slices.Contains(agent.keys, "BSpace") {
				agent.box, agent.before = agent.box+"моё", nil
			}
		}
		if _, err := hands.send(t.Context(), "prompt", anyPane); !errors.Is(err, ErrUnconfirmed) || !strings.HasSuffix(agent.box, "моё") {
			t.Errorf("%v, with the box %q", err, agent.box)
		}
	})
}

func TestAHintIsToldFromADraftWithoutItsWords(t *testing.T) {
	const words = "輸入您的消息"
	for _, draft := range []string{"", words} {
		withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
			typing := &hands.agents[0].Typing
			typing.MayHint = func(core.Capture) bool { return true }
			typing.Box = func(core.Capture) (string, error) {
				switch agent.box {
				case "":
					return words, nil
				case " ":
					return "", core.ErrBlankBox
				}
				return agent.box, nil
			}
			agent.box = draft
			editing(agent, func() bool { return false })
			_, err := hands.send(t.Context(), "prompt", anyPane)
			delivered := err == nil && slices.Equal(agent.prompts, []string{"prompt"})
			refused := errors.Is(err, errDraft) && agent.prompts == nil
			if delivered != (draft == "") || refused != (draft != "") || agent.box != draft {
				t.Errorf("the draft %q: %v, with the box %q and the prompts %q", draft, err, agent.box, agent.prompts)
			}
		})
	}
}

func TestThePersonsOwnKeySubmitsWhereEnterMakesALine(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		hands.agents[0].Folder = func(core.Getenv) string { return "" }
		hands.agents[0].Typing.SubmitKey = func(string) string { return "C-s" }
		var taken []string
		editing(agent, func() bool {
			agent.box += "\n"
			return true
		})
		agent.before = func() {
			if agent.box != "" && slices.Contains(agent.keys, "C-s") {
				taken, agent.box = append(taken, agent.box), ""
				agent.Turn++
			}
		}
		if turn, err := hands.send(t.Context(), "prompt", anyPane); turn != 1 || err != nil || !slices.Equal(taken, []string{"prompt "}) {
			t.Errorf("turn %d, %v; the agent got %q", turn, err, taken)
		}
	})
}

func TestARejectedCommandIsTakenOutFromBehindTheCursor(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		hands.agents[0].Typing.UnknownCommand = core.NewPattern("█")
		agent.onKey = func(key string) bool {
			agent.box = map[string]string{"Enter": agent.box + "█", "C-u": agent.box, "C-k": ""}[key]
			return true
		}
		if _, err := hands.send(t.Context(), "/tmp", anyPane); !errors.Is(err, errUnknownCommand) || agent.box != "" {
			t.Errorf("%v, with the box %q", err, agent.box)
		}
	})
}
