package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"tmux-agent-state/cmd/agent-state/internal/app"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core/keep/saved"
)

// world is a roster of ended Claude Code sessions, which ran with a folder of their own.
type world struct {
	roster.Roster
	t    testing.TB
	home string
}

func newWorld(t testing.TB) *world {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_STATE_HOME", home+"/state")
	t.Setenv("CLAUDE_CONFIG_DIR", home+"/another")
	return &world{roster.Roster{App: app.App{ConfigPath: home + "/config.toml", Getenv: os.Getenv}.Loaded()}, t, home}
}

func (w *world) write(path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		w.t.Fatal(err)
	}
}

// add returns the path of the session's transcript.
func (w *world) add(id string, lines ...string) string {
	agent := saved.Agent{Agent: "claude", SessionID: id, Label: id, Prompted: true}
	agent.Variables = []string{"CLAUDE_CONFIG_DIR=" + w.home + "/work"}
	w.Ended = append(w.Ended, agent)
	path := w.home + "/work/projects/p/" + id + ".jsonl"
	w.write(path, strings.Join(lines, ""))
	return path
}

func (w *world) find(query string) (lines, unread string) {
	result, err := Find(context.Background(), w.Roster, query)
	if err != nil {
		w.t.Fatal(err)
	}
	for _, match := range result.Matches {
		lines += match.Name + ": " + match.Line + "\n"
	}
	for _, one := range result.Unread {
		unread += one.Name + ": " + one.Why + "\n"
	}
	return strings.TrimSpace(lines), unread
}

func quoted(text string) string {
	raw, _ := json.Marshal(text)
	return string(raw)
}

// inASCII writes JSON as Python does.
func inASCII(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04X`, unit)
		}
	}
	return out.String()
}

func prompt(text string) string {
	return `{"type":"user","origin":{"kind":"human"},"message":{"content":` + quoted(text) + "}}\n"
}

func answer(text string) string {
	return `{"type":"assistant","uuid":"c0ffee","message":{"content":[{"type":"text","text":` + quoted(text) + "}]}}\n"
}

func toolResult(text string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","content":` + quoted(text) + "}]}}\n"
}

func TestOnlyWhatWasSaidIsFound(t *testing.T) {
	w := newWorld(t)
	w.add("db", prompt("Plan the Migration"), toolResult("hidden"), answer("It needs a\nbackup."), answer("Plan a backup"))
	w.add("ru", prompt("hi"), inASCII(answer("Привет, 数据库迁移 🎉 ΟΔΟΣ")))
	w.add("marks", prompt("hi"), answer("say \"a<b\" in C:\\new\x1b[2J\u202e!"))
	w.add("long", prompt(strings.Repeat("İ ", 500)+"needle"+strings.Repeat(" b", 500)))
	for query, want := range map[string]string{
		"mIGRATION":        "db: Plan the Migration",
		"needs  migration": "db: Plan the Migration",
		"backup plan":      "db: Plan a backup",
		"пРИВЕТ 迁移":        "ru: Привет, 数据库迁移 🎉 ΟΔΟΣ",
		"🎉 οδος":           "ru: Привет, 数据库迁移 🎉 ΟΔΟΣ",
		`"a<b" c:\new`:     `marks: say "a<b" in C:\new [2J !`,
		"needle":           "long: …" + strings.Repeat("İ ", 12) + "needle" + strings.Repeat(" b", 24) + "…",
		"migration привет": "", "hidden": "", "c0ffee": "", "assistant": "", "content": "", "nbackup": "", " ": "",
	} {
		if got, unread := w.find(query); got != want || unread != "" {
			t.Errorf("%q: got %q and %q, want %q", query, got, unread, want)
		}
	}
}

func TestWhatCannotBeReadIsNamedAndTheRestIsSearched(t *testing.T) {
	w := newWorld(t)
	w.add("junk", "\x00\xff word\n")
	folder := w.add("folder")
	if err := errors.Join(os.Remove(w.add("gone")), os.Remove(folder), os.Mkdir(folder, 0o700)); err != nil {
		t.Fatal(err)
	}
	w.add("good", prompt("a word"), `{"type":"assis`)
	w.Ended = append(w.Ended, saved.Agent{Agent: "claude", SessionID: "never-prompted"})
	got, unread := w.find("word")
	if got != "good: a word" || strings.Count(unread, "\n") != 3 {
		t.Errorf("got %q and %q", got, unread)
	}
	for _, want := range []string{"junk.jsonl: it holds no message", "folder.jsonl: it is not a file", "gone: it has left no"} {
		if !strings.Contains(unread, want) {
			t.Errorf("%q lacks %q", unread, want)
		}
	}
}

func TestAnEndedAgentIsFoundInTheFileItNamedOrInOurCopy(t *testing.T) {
	w := newWorld(t)
	named := w.home + "/run/ses_A.jsonl"
	w.Ended = []saved.Agent{{Agent: "opencode", SessionID: "ses_A", Label: "oc", Prompted: true, Transcript: named}}
	w.write(w.home+"/state/agent-state/transcripts/2026-03-02/opencode-ses_A.txt",
		"agent-state transcript 1\n\n## User, 2026-03-02T09:14:05+01:00\n\nin the copy\\n\n\n[end 5c1f0e6a9b7d2c44]\n")
	for query, want := range map[string]string{`COPY\n`: `oc: in the copy\n`, "user": "", "5c1f": "", "transcript": ""} {
		if got, unread := w.find(query); got != want || unread != "" {
			t.Errorf("%q: got %q and %q", query, got, unread)
		}
	}
	w.write(named, `{"role":"user","text":"in the record"}`+"\n")
	if got, _ := w.find("record"); got != "oc: in the record" {
		t.Errorf("got %q", got)
	}
}

func TestAWordIsFoundAnywhereInALongLine(t *testing.T) {
	w := newWorld(t)
	for _, filler := range []string{"x", "я", "\"\\\n", "🎉"} {
		size := len(inASCII(quoted(filler))) - 2
		for shift := 0; shift < 120; shift += 17 { // across the end of the second piece
			text := strings.Repeat(filler, (2*pieceSize-shift-40)/size) + "Иголка" + strings.Repeat(filler, 2*pieceSize/size)
			w.Ended = nil
			w.add("a", prompt("hi"), inASCII(answer(text)))
			if got, unread := w.find("иголка"); !strings.Contains(got, filler[:1]) || !strings.Contains(got, "Иголка") {
				t.Fatalf("among %q, shifted by %d: got %q and %q", filler, shift, got, unread)
			}
		}
	}
	w.add("huge", prompt("hi"), answer(strings.Repeat(`"""""""""" first `, maxAbridged/4)+"last"))
	w.add("keys", prompt("hi"), "["+strings.Repeat(`"first last",`, maxAbridged/8)+"0]\n")
	if got, unread := w.find("first last"); !strings.HasSuffix(got, "first last") || !strings.Contains(unread, "too long") {
		t.Errorf("got %q and %q", got, unread)
	}
}

func TestFoldingAgreesWithTheLibraryAndTheSieveLosesNoWord(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("@AZ[]`az{un09 \\\"/\n\x01\x7f<ÀİȺЯß中𐐀🎉")
	for range 5000 {
		runes := make([]rune, random.IntN(40))
		for i := range runes {
			runes[i] = letters[random.IntN(1+random.IntN(len(letters)))]
		}
		text := string(runes)
		want := `"` + strings.Map(foldRune, text) + `"`
		for form, escaped := range map[string]bool{`"` + text + `"`: false, quoted(text): true, inASCII(quoted(text)): true} {
			if got := string(fold(nil, []byte(form), escaped)); got != want {
				t.Fatalf("%q: got %q, want %q", form, got, want)
			}
			word := fold(nil, []byte(string(runes[len(runes)/2:][:min(4, len(runes)/2)])), false)
			if !newSieve(word).passes([]byte(form)) {
				t.Fatalf("the sieve for %q rules out %q", word, form)
			}
		}
	}
}

func TestACancelledSearchGivesNothing(t *testing.T) {
	w := newWorld(t)
	w.add("a", prompt("word"))
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if result, err := Find(ctx, w.Roster, "word"); !errors.Is(err, context.Canceled) || result.Matches != nil {
		t.Errorf("got %v and %v", result, err)
	}
}
