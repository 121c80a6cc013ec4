package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"
)

// wantInLine checks that each of the words starts in the same column of its line.
func wantInLine(t *testing.T, text string, words ...string) {
	t.Helper()
	columns := map[int]bool{}
	for _, word := range words {
		before, _, found := strings.Cut(text, word)
		if columns[ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:])] = true; !found || len(columns) > 1 {
			t.Fatalf("%q are not in one column:\n%s", words, text)
		}
	}
}

func TestTheLanguageIsTheFlagsThenTheSettingsThenTheLocales(t *testing.T) {
	r := newRig(t)
	r.waiter("other", "api", "blocked", 4, "Run make?")
	english, data := r.ok("agent-state", "list"), r.listed("@this")

	r.setenv("LC_MESSAGES=zh_TW.UTF-8")
	wantInLine(t, r.ok("agent-state", "list"), "訊息", "Run make?")
	mentions(t, r.ok("agent-state", "list", "--format", "waybar"), `"text":"1 個待回應`, `"class":"blocked"`)
	r.wantHistory("blocked")
	mentions(t, r.ok("agent-state", "digest"), "目前等你處理：1 個")
	mentions(t, r.ok("agent-state", "stats"), "專案")
	if got := r.listed("@this"); got != data {
		t.Errorf("the JSON is %s, want %s", got, data)
	}

	r.configure("lang = 'en'")
	if got := r.ok("agent-state", "list"); got != english {
		t.Errorf("got:\n%s\nwant:\n%s", got, english)
	}
	mentions(t, r.ok("agent-state", "list", "--lang", "zh-Hant"), "待回應")
	if got := r.run("agent-state", "list", "--lang", "zh_CN"); got.code != 1 || !strings.Contains(got.stderr, "en or zh-Hant") {
		t.Errorf("an unknown flag: %+v", got)
	}
	r.configure("lang = 'fr'")
	if got := r.run("agent-state", "list"); got.code != 0 || !strings.Contains(got.stderr, "en or zh-Hant") {
		t.Errorf("an unknown setting: %+v", got)
	}
}

func TestAnAlertIsTranslatedButNotItsJSON(t *testing.T) {
	r, web := newRig(t), newReceiver(t)
	r.configure(fmt.Sprintf("lang = 'zh_TW'\n[alerts]\nntfy_url = '%s/topic'\nwebhook_url = '%[1]s/hook'", web.URL))
	v, pane := r.view("main"), r.window("-n", "api")
	r.report("--agent", "job", pane, "blocked")
	v.wantScreen(`1:api 的 job 需要你`)
	r.wantAlertNote(pane, "webhook.")
	mentions(t, web.got("POST /topic").body, "它正在等待回答。")
	if got := gjson.Get(web.got("POST /hook").body, "[title,body]").Raw; got != `["job in 1:api needs you","It is waiting for an answer."]` {
		t.Errorf("the webhook got %s", got)
	}
	r.ok("agent-state", "alert", "test", "--lang", "en")
	v.wantScreen(`agent-state in .* needs you`)
}

func TestTheBoardStaysInLineInChineseAndWithAWideMark(t *testing.T) {
	r := newRig(t)
	r.configure("lang = 'zh-Hant'")
	r.tmux("set", "-g", "@agent_glyph_blocked", "🔴")
	r.waiter("other", "api", "blocked", 4)
	r.waiter("other", "docs", "working", 2)
	v := r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`(?s)› 🔴 api +待回應.*● +docs +工作中.*enter 前往`)
	_, rows, _ := strings.Cut(v.screen(), "個工作中")
	wantInLine(t, rows, "名稱", "api", "docs")
	wantInLine(t, rows, "持續", "4m", "2m")
}
